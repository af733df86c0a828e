"""Schemas unlike en_eventx's: roles that depend on the type, shared triggers, and Chinese."""

import numpy as np
import pytest
import spacy
import srsly
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from spacy_eventx import Event, from_record
from spacy_eventx.errors import DataWarning
from spacy_eventx.models.transformer_layer import shim_of
from spacy_eventx.models.wordpieces import WordpieceSplitter
from spacy_eventx.pipeline.triggers import _compare_each_type

from .helpers import CORPUS, ROOT, examples_of, make_pipeline, record, train, without_scores

SALE = record(
    "The mill sold the farms to people, and prices rose.",
    [
        ("sold", "Impact", {"patient": "the farms"}),
        ("sold", "Increase", {"agent": "The mill", "recipient": "people"}),
        ("rose", "Increase", {"agent": "prices"}),
    ],
    [(0, "CAUSES", 2), (1, "CAUSES", 2)],
)


def typed_pipeline(transformer):
    nlp = make_pipeline(transformer, ["eventx_triggers", "eventx_causal"])
    model = {"hidden": 32, "dropout": 0.0, "event_types": True, "topic_words": 2}
    nlp.add_pipe("eventx_arguments", config={"model": model}, after="eventx_triggers")
    return nlp


@pytest.fixture(scope="module")
def typed(transformer):
    return train(typed_pipeline(transformer), [SALE, CORPUS[2]], steps=120)


def test_each_type_of_a_trigger_has_its_own_arguments(typed, tmp_path):
    typed.to_disk(tmp_path)
    for nlp in (typed, spacy.load(tmp_path)):
        assert without_scores(nlp(SALE["text"])) == without_scores(from_record(nlp, SALE))
        assert not nlp(CORPUS[2]["text"])._.events


@pytest.mark.parametrize(
    ("event_type", "roles"),
    [("Impact", {"patient"}), ("Unseen", {"agent", "patient", "recipient"})],
)
def test_a_known_type_takes_only_its_own_roles(typed, event_type, roles):
    doc = typed.make_doc(SALE["text"])
    doc._.events = [Event(doc[2:3], event_type)]
    finder = typed.get_pipe("eventx_arguments")
    [(_, _, logits)] = finder.answers([typed.get_pipe("eventx_encoder")(doc)])
    begins = logits.reshape(len(logits), -1, 3)[:, :, 1].max(axis=0)
    assert {role for role, best in zip(finder.labels, begins, strict=True) if best > -15} == roles


def test_types_compete_where_triggers_seldom_share_them(transformer):
    nlp = typed_pipeline(transformer)
    with pytest.warns(DataWarning, match="1 triggers that share a word"):
        nlp.initialize(lambda: examples_of(nlp, [SALE, *CORPUS * 12]))
    assert not nlp.get_pipe("eventx_triggers").cfg["types_overlap"]


def test_the_loss_of_overlapping_types_matches_autograd():
    logits = torch.randn(3, 3, requires_grad=True)
    allowed = np.array([[1, 0, 0], [0, 1, 1], [1, 1, 1]], dtype=bool)
    expected = torch.nn.functional.binary_cross_entropy_with_logits(
        logits[:2, 1:] - logits[:2, :1], torch.tensor([[0.0, 0], [1, 1]]), reduction="sum"
    )
    expected.backward()
    loss, gradient = _compare_each_type(logits.detach().numpy(), allowed)
    assert loss == pytest.approx(expected.item(), abs=1e-5)
    np.testing.assert_allclose(gradient, logits.grad, atol=1e-6)


def test_events_of_one_trigger_and_type_teach_all_their_arguments(transformer):
    events = [("hit", "Impact", {"patient": place}) for place in ("the town", "the farms")]
    data = record("A storm hit the town and the farms.", events)
    with pytest.warns(DataWarning, match="share a word"):
        nlp = train(make_pipeline(transformer, ["eventx_triggers", "eventx_arguments"]), [data])
    [event] = nlp(data["text"])._.events
    assert [a.anchor.text for a in event.arguments if a.score > 0.9] == ["the town", "the farms"]


@pytest.mark.parametrize(("drops_blanks", "pieces"), [(True, [[2], [3]]), (False, [[1, 2], [3]])])
def test_a_character_s_first_piece_is_its_own(drops_blanks, pieces):
    vocabulary = [(piece, -1.0) for piece in ("<unk>", "\u2581", "\u5730", "\u2581a")]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    splitter = WordpieceSplitter(tokenizer, 0, drops_blanks)
    assert [splitter.split_word("\u5730", joined=True), splitter.split_word("a")] == pieces


def test_a_model_goes_on_splitting_words_as_it_was_trained_to(tiny):
    stored = spacy.load(ROOT / "tests/stored/0.3.0/pipeline")
    for nlp, drops_blanks in ((stored, False), (tiny, True)):
        shim = shim_of(nlp.get_pipe("eventx_encoder").model)
        assert srsly.msgpack_loads(shim.to_bytes())["drops_blanks"] is drops_blanks
