"""The generator's architecture. It gives a loss in training, and each request's events after."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, cast

import torch
from spacy.util import minibatch
from thinc.api import ArgsKwargs, Model

from ..events import OTHER
from ..knowledge.label_words import label_words
from ..knowledge.lexicon import KINDS, Lexicon
from ..words import Words
from .event_script import N_MARKERS, Marker, Request, Schema, Script, ScriptEvent
from .generator_module import EventWriter
from .prompts import Template
from .query import Briefing
from .transformer_layer import length_batches, pad_pieces
from .transformer_shim import TransformerShim
from .wordpieces import pack

GeneratorModel = Model[list[Request], Any]

# Markers start from the embeddings of words that do a like job.
_MARKER_WORDS = dict(
    zip(Marker, [" event", " trigger", " with", ";", ".", ":", " events", " end"], strict=False)
)
_MAX_PROMPT_PIECES = 256
_MAX_ROWS = 64
_MAX_CACHED_PIECES = 8192
# A script can hold the text this many times over.
_MAX_GROWTH = 10


class _Settings(NamedTuple):
    template: Template | None
    position_extension: bool
    window: int


def build_generator(
    name: str = "distilbert/distilgpt2",
    position_extension: bool = True,
    knowledge_fusion: bool = True,
    template: str = "{triggers}\n{arguments}",
    window: int = 512,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
) -> GeneratorModel:
    """`window` is in pieces, and at most half the model's positions: the rest is for the events."""
    prompt = Template(template, KINDS) if knowledge_fusion else None
    settings = _Settings(prompt, position_extension, window)
    loader = EventWriter.loader(new_tokens=N_MARKERS)
    return Model(
        "eventx_generator",
        partial(_forward, settings),
        init=partial(_init, settings),
        shims=[TransformerShim(name, transformer_config, frozen_layers, loader)],
        dims={"nO": None},
        attrs={"windows": partial(_windows, settings), "roles_by_type": {}, "lexicon": {}},
    )


def _shim(model: GeneratorModel) -> TransformerShim:
    return cast(TransformerShim, model.shims[0])


def _init(
    settings: _Settings,
    model: GeneratorModel,
    X: Briefing,
    Y: Any = None,
    lexicon: Mapping[str, Sequence[str]] | None = None,
) -> None:
    golds = [example.reference for example in X.examples]
    roles = X.roles_by_type(untyped=OTHER)
    model.attrs["roles_by_type"] = {label: roles.get(label, []) for label in X.labels}
    known = Lexicon.build(golds if settings.template else (), lexicon or {})
    model.attrs["lexicon"] = known._asdict()
    shim = _shim(model)
    if not shim.is_loaded:
        shim.load_pretrained()
        if settings.position_extension:
            shim.module.extend_positions()
        markers = shim.module.new_tokens.data
        markers.mul_(0.1)
        for marker in range(N_MARKERS):
            word = _MARKER_WORDS.get(cast(Marker, marker), f" {marker - Marker.FIRST_ORDINAL + 1}")
            markers[marker] += torch.as_tensor(shim.embed(word))
    _schema(model)
    model.set_dim("nO", shim.module.new_ids.stop)


def _schema(model: GeneratorModel) -> Schema:
    shim, by_type = _shim(model), model.attrs["roles_by_type"]
    types, roles = _spell(shim, by_type), _spell(shim, set(chain(*by_type.values())))
    return Schema(types, roles, by_type, shim.module.new_ids)


def _spell(shim: TransformerShim, labels: Iterable[str]) -> dict[str, list[int]]:
    """Each label's pieces. Labels that the tokenizer cannot tell apart are numbered."""
    spelt: dict[str, list[int]] = {}
    for label in sorted(labels):
        pieces = shim.splitter.split_text(f" {label_words(label)}")
        while pieces in spelt.values():
            pieces = [*pieces, shim.module.new_ids[Marker.FIRST_ORDINAL]]
        spelt[label] = pieces
    return spelt


def _windows(
    settings: _Settings, model: GeneratorModel, words: Words, sentences: Sequence[range]
) -> list[range]:
    """Some neighbouring sentences, as runs of words that fit the window."""
    shim, first = _shim(model), sentences[0].start
    sizes = list(map(len, shim.splitter.split(words, range(first, sentences[-1].stop))))
    own = [range(sentence.start - first, sentence.stop - first) for sentence in sentences]
    runs = pack(own, sizes, min(settings.window, shim.module.positions // 2))
    return [range(run.start + first, run.stop + first) for run in runs]


def _forward(
    settings: _Settings, model: GeneratorModel, requests: list[Request], is_train: bool
) -> tuple[Any, Callable[[Any], list[Request]]]:
    shim, schema = _shim(model), _schema(model)
    lexicon = Lexicon(**model.attrs["lexicon"])
    scripts, prompts = [], []
    for query, _, own_entries in requests:
        words = shim.splitter.split(query.words, query.context)
        scripts.append(Script(words, schema))
        found = lexicon.find(query.words, query.context, own_entries) if settings.template else {}
        values = {
            kind: [p for at in places for word in at for p in words[word]][:_MAX_PROMPT_PIECES]
            for kind, places in found.items()
        }
        prompts.append(settings.template.fill(shim, values)[0] if settings.template else [])
    if is_train:
        return _loss(shim, requests, scripts, prompts)
    return _decode(shim, requests, scripts, prompts), lambda _: []


def _loss(
    shim: TransformerShim, requests: list[Request], scripts: list[Script], prompts: list[list[int]]
) -> tuple[float, Callable[[Any], list[Request]]]:
    rows = [
        (script.opening() + script.write(request.events))[: shim.module.positions]
        for script, request in zip(scripts, requests, strict=True)
    ]
    batches = []
    for batch in length_batches([len(row) for row in rows]):
        ids, is_target = pad_pieces([rows[index] for index in batch], shim.device)
        for row, index in enumerate(batch):
            is_target[row, : len(scripts[index].opening())] = False
        prompt = pad_pieces([prompts[index] for index in batch], shim.device)
        batches.append((ids, is_target, *prompt))
    losses, backward = shim.begin_update(ArgsKwargs(tuple(batches), {}))
    loss = torch.stack(losses).sum()

    def backprop(weight: float) -> list[Request]:
        backward(ArgsKwargs((loss * weight,), {}))
        return []

    return loss.item(), backprop


def _decode(
    shim: TransformerShim, requests: list[Request], scripts: list[Script], prompts: list[list[int]]
) -> list[list[ScriptEvent]]:
    shim.module.eval()
    lengths = [len(script.text) for script in scripts]
    order = sorted(range(len(scripts)), key=lambda index: -lengths[index])
    for batch in minibatch(order, max(min(_MAX_ROWS, _MAX_CACHED_PIECES // max(lengths)), 1)):
        ids, mask = pad_pieces([scripts[index].opening()[::-1] for index in batch], shim.device)
        prompt = pad_pieces([prompts[index] for index in batch], shim.device)
        readings = [
            scripts[index].read_given(*given) if given else scripts[index].read()
            for index in batch
            for given in [requests[index].events]
        ]
        max_steps = _MAX_GROWTH * max(ids.shape[1], 32)
        with torch.no_grad(), shim.precision():
            shim.module.write(ids.flip(1), mask.flip(1), *prompt, readings, max_steps)
    return [script.events for script in scripts]
