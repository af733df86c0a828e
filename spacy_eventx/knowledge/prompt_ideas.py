"""Asking language models for a template's modifier words and a verbalizer's label words."""

import os
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import requests

from ..errors import DataError
from .label_words import label_words

API_KEY_VARIABLE = "OPENAI_API_KEY"
_MAX_NEW_TOKENS = 48
_TIMEOUT_SECONDS = 120

Ask = Callable[[str], str]


class Ideas(NamedTuple):
    modifiers: list[str]
    label_words: dict[str, list[str]]


def local_model(name: str, gpu: int = -1) -> Ask:
    """An instruction-tuned Hugging Face model with a chat template."""
    from transformers import pipeline  # slow, and not needed with an endpoint

    chat = pipeline("text-generation", model=name, device=gpu, dtype="float32")
    if not chat.tokenizer or not chat.tokenizer.chat_template:
        raise DataError(f"{name}: has no chat template; name an instruction-tuned model")

    def ask(question: str) -> str:
        messages = [{"role": "user", "content": question}]
        output = chat(messages, max_new_tokens=_MAX_NEW_TOKENS, do_sample=False)
        return output[0]["generated_text"][-1]["content"]

    return ask


def endpoint_model(name: str, endpoint: str) -> Ask:
    """A model behind an OpenAI-compatible API. The key is read from the environment alone."""

    def ask(question: str) -> str:
        key = os.environ.get(API_KEY_VARIABLE, "").strip()
        body: Any = {"model": name, "messages": [{"role": "user", "content": question}]}
        try:
            response = requests.post(
                f"{endpoint.rstrip('/')}/chat/completions",
                json=body,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=_TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except (requests.RequestException, UnicodeError) as error:
            # Their own text can quote the request's headers.
            raise DataError(f"the endpoint was not reached: {type(error).__name__}") from None
        if response.status_code != requests.codes.ok:
            raise DataError(f"the endpoint answered {response.status_code} for the model {name}")
        try:
            return response.json()["choices"][0]["message"]["content"] or ""
        except (ValueError, LookupError, TypeError):
            raise DataError("the endpoint's answer is not an OpenAI chat completion") from None

    return ask


def gather_ideas(ask: Ask, keys: Iterable[str], modifiers: int, words_per_label: int = 3) -> Ideas:
    """`keys` are those of a verbalizer's `label_words`. No text of the data is sent."""
    nouns = _words(ask(_question("nouns", "an event or action")), modifiers)
    meanings = {
        key: _words(ask(_question("words", _meaning(key))), words_per_label) for key in keys
    }
    return Ideas([noun.title() for noun in nouns], {k: v for k, v in meanings.items() if v})


def _question(kind: str, meaning: str) -> str:
    return f'List five {kind} that mean "{meaning}". Answer with a numbered list of single words.'


def _meaning(key: str) -> str:
    known = {
        "no link": "vague",
        "BEFORE backward": "after",
        "INCLUDES backward": "during",
        "CAUSES backward": "because of",
    }
    label = label_words(key.removesuffix(" backward"))
    return known.get(key, f"the opposite of {label}" if key.endswith(" backward") else label)


def _words(answer: str, count: int) -> list[str]:
    """The items of a list that are one word, however it is numbered or separated."""
    items = (re.sub(r"^[\W\d]+|\W+$", "", item) for item in re.split(r"[\n,;:]| - ", answer))
    words = (item.lower() for item in items if item.isalpha() and len(item) > 1)
    return list(dict.fromkeys(words))[:count]
