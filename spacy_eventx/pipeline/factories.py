"""The component factories.

spaCy imports this module whenever it makes any pipeline, so nothing here may import a model.
"""

from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..scoring import Scorer
from .arguments import ArgumentFinder
from .dates import DateResolver
from .encoder import Encoder
from .factuality import FactualityJudge
from .generator import EventGenerator
from .graph import GraphCloser
from .pairs import PairScorer
from .triggers import TriggerFinder


def _head_defaults(architecture: str, scorer: dict[str, str], **settings: Any) -> dict[str, Any]:
    return {
        "model": {"@architectures": architecture},
        "scorer": scorer,
        "loss_weight": 1.0,
        "lr_scale": 10.0,
        **settings,
    }


def _score_weights(name: str) -> dict[str, float | None]:
    return {f"{name}_f": 1.0, f"{name}_p": None, f"{name}_r": None, f"{name}_per_type": None}


@Language.factory(
    "eventx_encoder",
    assigns=["token.is_sent_start"],
    default_config={"model": {"@architectures": "eventx.Encoder.v1"}},
)
def make_encoder(nlp: Language, name: str, model: Model) -> Encoder:
    return Encoder(nlp.vocab, model, name)


@Language.factory(
    "eventx_triggers",
    assigns=["doc._.events", "doc.spans"],
    default_config=_head_defaults(
        "eventx.SharedTriggers.v1",
        {"@scorers": "eventx.trigger_scorer.v1"},
        threshold=0.35,
        other_threshold=0.5,
        added_threshold=0.5,
        negative_rate=1.0,
    ),
    default_score_weights=_score_weights("trigger") | {"trigger_span_f": 0.0},
)
def make_triggers(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Scorer | None,
    threshold: float,
    other_threshold: float,
    added_threshold: float,
    negative_rate: float,
    loss_weight: float,
    lr_scale: float,
) -> TriggerFinder:
    return TriggerFinder(
        nlp.vocab,
        model,
        name,
        other_threshold=other_threshold,
        added_threshold=added_threshold,
        negative_rate=negative_rate,
        scorer=scorer,
        threshold=threshold,
        loss_weight=loss_weight,
        lr_scale=lr_scale,
    )


@Language.factory(
    "eventx_arguments",
    requires=["doc._.events"],
    assigns=["doc._.events"],
    default_config=_head_defaults(
        "eventx.SharedArguments.v1",
        {"@scorers": "eventx.argument_scorer.v1"},
        threshold=0.3,
        reach=64,
        loss_weight=0.3,
    ),
    default_score_weights=_score_weights("argument"),
)
def make_arguments(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Scorer | None,
    threshold: float,
    reach: int,
    loss_weight: float,
    lr_scale: float,
) -> ArgumentFinder:
    return ArgumentFinder(
        nlp.vocab,
        model,
        name,
        reach=reach,
        scorer=scorer,
        threshold=threshold,
        loss_weight=loss_weight,
        lr_scale=lr_scale,
    )


@Language.factory(
    "eventx_generator",
    assigns=["doc._.events", "doc.spans"],
    default_config={
        "model": {"@architectures": "eventx.PosEKE.v1"},
        "scorer": {"@scorers": "eventx.event_scorer.v1"},
        "window_sentences": 1,
        "negative_rate": 1.0,
        "lr_scale": 5.0,
    },
    default_score_weights=_score_weights("trigger") | _score_weights("argument"),
)
def make_generator(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Scorer | None,
    window_sentences: int,
    negative_rate: float,
    lr_scale: float,
) -> EventGenerator:
    return EventGenerator(
        nlp.vocab,
        model,
        name,
        window_sentences=window_sentences,
        negative_rate=negative_rate,
        scorer=scorer,
        lr_scale=lr_scale,
    )


def make_pair_scorer(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Scorer | None,
    kind: str,
    threshold: float | None,
    max_sentence_gap: int,
    max_neighbours: int,
    max_lookalikes: int,
    negative_rate: float,
    loss_weight: float,
    lr_scale: float,
) -> PairScorer:
    return PairScorer(
        nlp.vocab,
        model,
        name,
        kind=kind,
        max_sentence_gap=max_sentence_gap,
        max_neighbours=max_neighbours,
        max_lookalikes=max_lookalikes,
        negative_rate=negative_rate,
        scorer=scorer,
        threshold=threshold,
        loss_weight=loss_weight,
        lr_scale=lr_scale,
    )


def _register_pair_scorer(name: str, kind: str, **settings: Any) -> None:
    defaults = _head_defaults(
        "eventx.SharedPairs.v1",
        {"@scorers": "eventx.relation_scorer.v1", "kind": kind},
        kind=kind,
        threshold=0.4,
        max_sentence_gap=1,
        max_neighbours=24,
        max_lookalikes=0,
        negative_rate=1.0,
    )
    Language.factory(
        name,
        requires=["doc._.events"],
        assigns=["doc._.event_relations"],
        default_config=defaults | settings,
        default_score_weights=_score_weights(kind),
        func=make_pair_scorer,
    )


_register_pair_scorer("eventx_causal", "causal")
_register_pair_scorer("eventx_temporal", "temporal")
_register_pair_scorer(
    "eventx_coref",
    "coreference",
    model={"@architectures": "eventx.SharedPairs.v1", "likeness": True},
    threshold=0.5,
    max_sentence_gap=8,
    max_lookalikes=4,
)


@Language.factory(
    "eventx_factuality",
    requires=["doc._.events"],
    assigns=["doc._.events"],
    default_config=_head_defaults(
        "eventx.SharedFactuality.v1", {"@scorers": "eventx.factuality_scorer.v1"}
    ),
    default_score_weights=_score_weights("factuality"),
)
def make_factuality(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Scorer | None,
    loss_weight: float,
    lr_scale: float,
) -> FactualityJudge:
    return FactualityJudge(
        nlp.vocab, model, name, scorer=scorer, loss_weight=loss_weight, lr_scale=lr_scale
    )


@Language.factory("eventx_dates", requires=["doc._.events"], assigns=["doc._.events"])
def make_dates(nlp: Language, name: str) -> DateResolver:
    return DateResolver()


@Language.factory("eventx_graph")
def make_graph(nlp: Language, name: str) -> GraphCloser:
    return GraphCloser()
