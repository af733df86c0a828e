"""Triggers and arguments by question answering with topic words.

After *Enhancing pre-trained language model by answering natural questions for event extraction*
and Du and Cardie (2020). A prompt is `[CLS] question [SEP] sentence [SEP] topic words [SEP]`.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from ..knowledge.label_words import label_words
from ..knowledge.topic_words import TopicScope, TopicWords
from ..words import Words
from .headed import build_headed
from .prompt_modules import AnswerHead, TagHead
from .prompts import Fitted, Template, build_prompt_reader
from .query import Briefing, Query, QueryModel
from .transformer_shim import TransformerShim
from .wordpieces import Passage, divide

_FIELDS = ("role", "type", "trigger")
_MAX_TRIGGER_PIECES = 16
# A word and the marks around it always fit in this many pieces.
_MIN_ROOM = 24


def build_triggers(
    name: str = "FacebookAI/roberta-base",
    question: str = "verb",
    topic_words: int = 5,
    topic_scope: TopicScope = "sentence",
    max_length: int = 180,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
) -> QueryModel:
    prompter = TriggerQuestions(question, TopicWords(topic_words, topic_scope), max_length)
    shim = TransformerShim(name, transformer_config, frozen_layers)
    return build_headed("eventx_questions", build_prompt_reader(prompter, shim), TagHead)


def build_arguments(
    name: str = "FacebookAI/roberta-base",
    questions: dict[str, str] | None = None,
    default_question: str = "What is the {role} of the {type} in {trigger}?",
    trigger_mark: str = "@",
    topic_words: int = 5,
    topic_scope: TopicScope = "sentence",
    max_length: int = 180,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
) -> QueryModel:
    """The keys of `questions` are roles, or a type and a role with a space between them."""
    templates = {key: Template(text, _FIELDS) for key, text in (questions or {}).items()}
    templates[""] = Template(default_question, _FIELDS, required=["role"])
    topics = TopicWords(topic_words, topic_scope)
    prompter = RoleQuestions(templates, trigger_mark, topics, max_length)
    shim = TransformerShim(name, transformer_config, frozen_layers)
    return build_headed("eventx_questions", build_prompt_reader(prompter, shim), AnswerHead)


class _Questions:
    def __init__(self, topic_words: TopicWords, max_length: int) -> None:
        self.topic_words = topic_words
        self.max_length = max_length

    def fit(self, briefing: Briefing) -> Fitted:
        texts = (Words(example.predicted) for example in briefing.examples)
        return {"idf": self.topic_words.fit(texts)}

    def _endings(
        self, shim: TransformerShim, fitted: Fitted, queries: Sequence[Query]
    ) -> Iterator[list[int]]:
        """What follows the sentence, for each query."""
        find, separator = self.topic_words.finder(fitted["idf"]), [shim.tokenizer.sep_token_id]
        for query in queries:
            topics = (query.words.texts[word] for word in find(query.words, query.context))
            pieces = [piece for word in topics for piece in shim.splitter.split_word(word)]
            yield separator + (pieces + separator if self.topic_words.count else [])

    def _prompts(
        self, shim: TransformerShim, question: list[int], sentence: Passage, ending: list[int]
    ) -> Iterator[Passage]:
        """One prompt, or several if the sentence is long. Each reads [CLS], then its words."""
        opening = [shim.tokenizer.cls_token_id, *question, shim.tokenizer.sep_token_id]
        room = min(self.max_length, shim.max_pieces) - len(opening) - len(ending)
        bounds = [0, *sentence.reads[1:], len(sentence.pieces)]
        sizes = [stop - start for start, stop in pairwise(bounds)]
        for part in divide(range(len(sizes)), sizes, max(room, _MIN_ROOM)):
            start, stop = bounds[part.start], bounds[part.stop]
            reads = [len(opening) + sentence.reads[word] - start for word in part]
            yield Passage([*opening, *sentence.pieces[start:stop], *ending], [0, *reads])


class TriggerQuestions(_Questions):
    """One fixed question. A row is the position of a word's vector."""

    def __init__(self, question: str, topic_words: TopicWords, max_length: int) -> None:
        super().__init__(topic_words, max_length)
        self.question = question

    def write(
        self, shim: TransformerShim, fitted: Fitted, queries: Sequence[Query]
    ) -> tuple[list[Passage], list[list[int]]]:
        question = shim.splitter.split_text(self.question)
        prompts, rows, size = [], [], 0
        for query, ending in zip(queries, self._endings(shim, fitted, queries), strict=True):
            sentence = Passage.of_words(shim.splitter.split(query.words, query.context))
            for prompt in self._prompts(shim, question, sentence, ending):
                prompts.append(prompt)
                rows += [[size + word] for word in range(1, len(prompt.reads))]
                size += len(prompt.reads)
        return prompts, rows


class RoleQuestions(_Questions):
    """A question for each role that the event's type has in the training data.

    A row is the position of a word's vector and of its prompt's [CLS], then the row and role of
    the logits that they give.
    """

    def __init__(
        self, templates: dict[str, Template], mark: str, topic_words: TopicWords, max_length: int
    ) -> None:
        super().__init__(topic_words, max_length)
        self.templates = templates
        self.mark = mark

    def fit(self, briefing: Briefing) -> Fitted:
        by_type = briefing.roles_by_type()
        by_type.pop("", None)
        return super().fit(briefing) | {"roles": list(briefing.labels), "roles_by_type": by_type}

    def write(
        self, shim: TransformerShim, fitted: Fitted, queries: Sequence[Query]
    ) -> tuple[list[Passage], list[list[int]]]:
        prompts, rows, size, first_row = [], [], 0, 0
        for query, ending in zip(queries, self._endings(shim, fitted, queries), strict=True):
            sentence = self._marked_sentence(shim, query)
            for role in fitted["roles_by_type"].get(query.event_type) or fitted["roles"]:
                row, column = first_row, fitted["roles"].index(role)
                question = self._question(shim, query, role)
                for prompt in self._prompts(shim, question, sentence, ending):
                    prompts.append(prompt)
                    words = range(len(prompt.reads) - 1)
                    rows += [[size + 1 + word, size, row + word, column] for word in words]
                    size, row = size + len(prompt.reads), row + len(words)
            first_row += len(query.context)
        return prompts, rows

    def _marked_sentence(self, shim: TransformerShim, query: Query) -> Passage:
        words = shim.splitter.split(query.words, query.context)
        mark = shim.splitter.split_text(f" {self.mark}") if self.mark else []
        [trigger] = query.triggers
        first, last = (trigger[end] - query.context.start for end in (0, -1))
        words[first] = mark + words[first]
        words[last] = words[last] + mark
        sentence = Passage.of_words(words)
        sentence.reads[first] += len(mark)
        return sentence

    def _question(self, shim: TransformerShim, query: Query, role: str) -> list[int]:
        keys = (f"{query.event_type} {role}", role, "")
        template = next(self.templates[key] for key in keys if key in self.templates)
        trigger = chain.from_iterable(shim.splitter.split(query.words, query.triggers[0]))
        values = {
            "role": shim.splitter.split_text(f" {label_words(role)}"),
            "type": shim.splitter.split_text(f" {label_words(query.event_type) or 'event'}"),
            "trigger": list(trigger)[:_MAX_TRIGGER_PIECES],
        }
        return template.fill(shim, values)[0]
