"""Links between events by filling a blank, as in KIGP (causes) and PETR (time).

A prompt is `[CLS] knowledge [SEP] text [SEP] template [SEP]`. PETR has no knowledge.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain
from typing import Any, Literal

import torch

from ..knowledge.label_words import LABEL_WORDS
from ..knowledge.table import KnowledgeTable
from .headed import build_headed, head_of
from .language_modules import MaskedLanguageModel
from .prompt_modules import ClozeHead
from .prompts import Fitted, Template, build_prompt_reader
from .query import Briefing, Query, QueryModel
from .transformer_layer import shim_of
from .transformer_shim import ALL_LAYERS, TransformerShim
from .wordpieces import Passage

LabelWords = dict[str, list[str]]

KIGP_TEMPLATE = "In this sentence, {t1} {e1} {t2} {t5} {mask} {t6} {t3} {e2} {t4}."
PETR_TEMPLATE = "{e1} (Trigger) {mask} {e2} (Trigger)"

_TOKEN_FIELDS = tuple(f"t{number}" for number in range(1, 10))
_KNOWLEDGE_MARKERS = 4  # <k_s> </k_s> <k_t> </k_t>
_MAX_KNOWLEDGE_PIECES = 48
_MAX_TRIGGER_WORDS = 6


def build_kigp(
    name: str = "FacebookAI/roberta-base",
    template: str = KIGP_TEMPLATE,
    prompt: bool = True,
    learnable_tokens: bool = True,
    knowledge: bool = True,
    knowledge_table: str | None = None,
    max_edges: int = 5,
    graph: bool = True,
    graph_units: int = 2000,
    trigger_marks: Sequence[str] = ("@", "#"),
    read_triggers: bool = False,
    max_length: int = 256,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
) -> QueryModel:
    """*Knowledge Interaction Graph guided Prompt Tuning for Event Causality Identification*."""
    if not learnable_tokens:
        for field in _TOKEN_FIELDS:
            template = template.replace(f"{{{field}}}", "")
        template = " ".join(template.split()).replace(" .", ".")
    prompter = Cloze(template if prompt else None, trigger_marks, max_length)
    if knowledge:
        prompter.use_knowledge(knowledge_table, max_edges)
    head = partial(ClozeHead, graph_units=graph_units if graph else 0, read_triggers=read_triggers)
    return _build(prompter, head, name, transformer_config, frozen_layers, LABEL_WORDS)


def build_petr(
    name: str = "FacebookAI/roberta-base",
    template: str = PETR_TEMPLATE,
    verbalizer: Literal["soft", "hard"] = "soft",
    label_words: LabelWords | None = None,
    tuning: Literal["full", "prompt"] = "full",
    prompt_tokens: int = 0,
    trigger_marks: Sequence[str] = ("@", "#"),
    read_triggers: bool = False,
    max_length: int = 112,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
) -> QueryModel:
    """*Event Temporal Relation Extraction based on Retrieval-Augmented on LLMs*."""
    prompter = Cloze(template, trigger_marks, max_length, prompt_tokens)
    if tuning == "prompt" and not prompter.new_tokens:
        raise ValueError('tuning = "prompt" needs prompt_tokens, or {t1} to {t9} in the template.')
    head = partial(ClozeHead, hard=verbalizer == "hard", read_triggers=read_triggers)
    frozen = ALL_LAYERS if tuning == "prompt" else frozen_layers
    words = LABEL_WORDS | (label_words or {})
    return _build(prompter, head, name, transformer_config, frozen, words)


def label_key(output: str) -> str:
    """The key of `label_words` for one of a pair scorer's outputs."""
    return output.removesuffix(" forward").replace("SIMULTANEOUS backward", "SIMULTANEOUS")


def _build(
    prompter: "Cloze",
    head: Any,
    name: str,
    transformer_config: dict[str, Any] | None,
    frozen_layers: int,
    label_words: LabelWords,
) -> QueryModel:
    loader = MaskedLanguageModel.loader(new_tokens=prompter.new_tokens)
    reader = build_prompt_reader(
        prompter, TransformerShim(name, transformer_config, frozen_layers, loader)
    )
    return build_headed("eventx_cloze", reader, head, partial(_finish_init, label_words))


def _finish_init(label_words: LabelWords, model: QueryModel, briefing: Briefing) -> None:
    """A label's logit is the mean of its words' in the language model. Soft ones then learn."""
    shim, head = shim_of(model.layers[0]), head_of(model)
    shim.module.mask_id.fill_(shim.tokenizer.mask_token_id)
    for row, key in enumerate(map(label_key, briefing.outputs)):
        if words := label_words.get(key):
            vectors = [torch.as_tensor(shim.embed(f" {word}")) for word in words]
            head.output.weight.data[row] = torch.stack(vectors).mean(dim=0)
        elif head.hard:
            raise ValueError(f"A hard verbalizer needs words for {key!r} in label_words.")


class Cloze:
    """Writes a prompt per pair.

    A row has the bounds, among the vectors, of [MASK], of both events in the text, of both in
    the template and of both's knowledge. Without a template, [CLS] and the text stand in.
    """

    def __init__(
        self, template: str | None, marks: Sequence[str], max_length: int, prompt_tokens: int = 0
    ) -> None:
        if len(marks) not in (0, 2):
            raise ValueError("trigger_marks is a mark for each of the two events, or empty.")
        fields = ("e1", "e2", "mask")
        known = fields + _TOKEN_FIELDS
        self.template = None if template is None else Template(template, known, required=fields)
        named = self.template.fields if self.template else []
        self.token_fields = sorted(set(named).intersection(_TOKEN_FIELDS))
        self.marks = marks
        self.max_length = max_length
        self.prompt_tokens = prompt_tokens
        self.table_path: str | None = None
        self.max_edges = 0

    def use_knowledge(self, table_path: str | None, max_edges: int) -> None:
        self.table_path, self.max_edges = table_path, max_edges

    @property
    def new_tokens(self) -> int:
        markers = _KNOWLEDGE_MARKERS if self.max_edges else 0
        return len(self.token_fields) + self.prompt_tokens + markers

    def fit(self, briefing: Briefing) -> Fitted:
        return KnowledgeTable.read(self.table_path)._asdict() if self.max_edges else {}

    def write(
        self, shim: TransformerShim, fitted: Fitted, queries: Sequence[Query]
    ) -> tuple[list[Passage], list[list[int]]]:
        prompts, rows, size = [], [], 0
        for query in queries:
            pieces, places = self._prompt(shim, fitted, query)
            bounds = list(accumulate(map(len, places), initial=size))
            prompts.append(Passage(pieces, list(chain.from_iterable(places))))
            rows.append(bounds)
            size = bounds[-1]
        return prompts, rows

    def _prompt(
        self, shim: TransformerShim, fitted: Fitted, query: Query
    ) -> tuple[list[int], list[range]]:
        separator = shim.tokenizer.sep_token_id
        new_ids = iter(shim.module.new_ids)
        triggers = [trigger[:_MAX_TRIGGER_WORDS] for trigger in query.triggers]
        names = [query.words.span(trigger.start, trigger.stop).text for trigger in triggers]

        pieces, knowledge = [shim.tokenizer.cls_token_id], [range(0), range(0)]
        pieces += [next(new_ids) for _ in range(self.prompt_tokens)]
        if self.max_edges:
            for index, name in enumerate(names):
                known = KnowledgeTable(**fitted).describe(name, self.max_edges)
                said = shim.splitter.split_text(f" {known}")[:_MAX_KNOWLEDGE_PIECES] * bool(known)
                knowledge[index] = range(len(pieces) + 1, len(pieces) + 1 + len(said))
                pieces += [next(new_ids), *said, next(new_ids)]
            pieces.append(separator)

        ending = [separator]
        fields: dict[str, range] = {}
        if self.template:
            values = {field: [next(new_ids)] for field in self.token_fields}
            values["mask"] = [shim.tokenizer.mask_token_id]
            for field, name in zip(("e1", "e2"), names, strict=True):
                values[field] = [p for word in name.split() for p in shim.splitter.split_word(word)]
            filled, fields = self.template.fill(shim, values)
            ending += [*filled, separator]

        room = min(self.max_length, shim.max_pieces) - len(pieces) - len(ending)
        text, events = self._text(shim, query, triggers, room)
        events = [_moved(place, len(pieces)) for place in events]
        pieces += text
        if fields:
            mask, *named = (_moved(fields[f], len(pieces) + 1) for f in ("mask", "e1", "e2"))
        else:
            mask, named = range(1), events
        return pieces + ending, [mask, *events, *named, *knowledge]

    def _text(
        self, shim: TransformerShim, query: Query, triggers: list[range], room: int
    ) -> tuple[list[int], list[range]]:
        """The triggers' sentences, less the words farthest from them, and where they are in it."""
        words, marks = query.words, [shim.splitter.split_text(f" {mark}") for mark in self.marks]
        pieces: dict[int, list[int]] = {}
        for trigger in triggers:
            sentence = words.sentences[words.sentence_index(trigger.start)]
            reach = max(room, 0)
            start = max(sentence.start, trigger.start - reach)
            near = range(start, max(min(sentence.stop, trigger.stop + reach), trigger.stop))
            pieces |= zip(near, shim.splitter.split(words, near), strict=True)

        def distance(word: int) -> int:
            return min(max(trigger.start - word, word - trigger[-1], 0) for trigger in triggers)

        nearest = sorted(pieces, key=distance)
        used = accumulate(len(pieces[word]) for word in nearest)
        room -= 2 * sum(map(len, marks))
        kept = (w for w, size in zip(nearest, used, strict=True) if size <= room or not distance(w))
        text: list[int] = []
        starts, stops = {}, {}
        for word in sorted(kept):
            text += chain(*(m for m, t in zip(marks, triggers, strict=False) if word == t[0]))
            starts[word] = len(text)
            text += pieces[word]
            stops[word] = len(text)
            text += chain(*(m for m, t in zip(marks, triggers, strict=False) if word == t[-1]))
        return text, [range(starts[trigger[0]], stops[trigger[-1]]) for trigger in triggers]


def _moved(place: range, offset: int) -> range:
    return range(place.start + offset, place.stop + offset)
