"""The int8 path, and the batching around it."""

import numpy as np
import pytest
import spacy
import torch

from spacy_eventx import to_record
from spacy_eventx.models import onnx_graph
from spacy_eventx.models.transformer_layer import shim_of

from .helpers import ARTICLE, CORPUS, make_pipeline, train, without_scores

TEXTS = [*ARTICLE.split("\n\n"), "", *(record["text"] for record in CORPUS)]
FLOAT32 = {"components.eventx_encoder.model.precision": "float32"}


def vectors(nlp, texts):
    return nlp.get_pipe("eventx_encoder").model.predict([nlp.make_doc(text) for text in texts])


def shim(nlp):
    return shim_of(nlp.get_pipe("eventx_encoder").model)


def test_int8_vectors_are_close_to_float32(shipped):
    exact = spacy.load("en_eventx", config=FLOAT32)
    assert shim(shipped).runtime and not shim(exact).runtime
    (ours,), (wanted,) = vectors(shipped, [ARTICLE]), vectors(exact, [ARTICLE])
    assert 0 < np.linalg.norm(ours - wanted) < 0.1 * np.linalg.norm(wanted)


@pytest.mark.parametrize("threads", [1, 3])
def test_vectors_depend_on_neither_neighbours_nor_threads(shipped, monkeypatch, threads):
    alone = [vectors(shipped, [text])[0] for text in TEXTS]
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    assert all(map(np.array_equal, vectors(shipped, TEXTS), alone))


@pytest.mark.parametrize("size", [1, 3, 1000])
def test_the_batch_size_changes_no_event(shipped, size):
    docs = shipped.pipe(TEXTS, batch_size=size)
    assert [*map(without_scores, docs)] == [without_scores(shipped(text)) for text in TEXTS]


def test_a_batch_of_one_reads_nothing_ahead(shipped):
    texts = iter(TEXTS)
    next(shipped.pipe(texts, batch_size=1))
    assert list(texts) == TEXTS[1:]


def test_predicting_builds_no_torch_module_and_writes_no_file(tiny, tmp_path, monkeypatch):
    tiny.to_disk(tmp_path / "model")
    monkeypatch.setenv("HOME", str(tmp_path / "absent"))
    monkeypatch.delattr(onnx_graph, "trace")
    nlp = spacy.load(tmp_path / "model")
    assert to_record(nlp(TEXTS[-2])) == to_record(tiny(TEXTS[-2]))
    assert shim(nlp)._module is None
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_the_runtime_follows_the_weights_through_training(tiny, tmp_path):
    tiny.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    (before,) = vectors(nlp, TEXTS[-2:-1])
    train(nlp, steps=10).to_disk(tmp_path)
    (after,) = vectors(nlp, TEXTS[-2:-1])
    (wanted,) = vectors(spacy.load(tmp_path, config=FLOAT32), TEXTS[-2:-1])
    assert np.linalg.norm(after - wanted) < 0.2 * np.linalg.norm(before - wanted)


def test_an_encoder_that_cannot_be_traced_runs_in_torch(transformer, monkeypatch):
    def refuse(module):
        raise torch.onnx.OnnxExporterError

    monkeypatch.setattr(onnx_graph, "trace", refuse)
    nlp = train(make_pipeline(transformer), steps=1)
    with pytest.warns(UserWarning, match="runs in float32"):
        assert vectors(nlp, ["A storm hit."])[0].shape == (4, 32)


def test_a_memory_zone_leaves_no_words_behind(shipped):
    expected = [*map(without_scores, shipped.pipe(TEXTS))]
    size = len(shipped.vocab.strings)
    for word in ("Zorblatt", "Quuxley"):
        with shipped.memory_zone():
            *found, _ = map(without_scores, shipped.pipe([*TEXTS, f"Rebels attacked {word}."]))
        assert found == expected
    assert len(shipped.vocab.strings) == size
