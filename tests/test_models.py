from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventx.models import head_modules
from spacy_eventx.models.transformer_layer import shim_of
from spacy_eventx.models.weights import dump_weights, read_weights, save_as_int8
from spacy_eventx.pipeline.loss import partial_cross_entropy
from spacy_eventx.pipeline.span_tags import best_spans, best_tags
from spacy_eventx.training.optimizer import make_adamw, warmup_decay
from spacy_eventx.words import Words

FRAGMENTS = ["town ", "hit. ", "\n", "\r\n\r\n", "[SEP]", "q" * 300, "\u200b", "\u5730\u9707", " "]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=60).map("".join)


@given(TEXTS, st.integers(16, 40))
def test_windows_hold_every_word_once(tiny, text, size):
    words = Words(tiny.make_doc(text))
    windows = shim_of(tiny.get_pipe("eventx_encoder").model).splitter.windows(words, size)
    assert sum(len(window.reads) for window in windows) == len(words)
    for window in windows:
        assert len(window.pieces) <= size
        assert window.reads == sorted(set(window.reads))
        assert (window.pieces[0], window.pieces[-1]) == (2, 3)
        assert not {0, 2, 3, 4} & set(window.pieces[1:-1])


EVENTS = [[0, 0, 30, 4, 6, 0], [0, 2, 7, 3, 4, 0]]
PAIRS = [[1, 0, 30, 0, 1, 29, 30, 1], [0, 2, 7, 2, 3, 6, 7, 0]]


@pytest.mark.parametrize(
    ("head", "queries"),
    [
        (
            head_modules.ArgumentHead(
                8, 3, hidden=6, depth=2, dropout=0, hinted=False, typed=False
            ),
            EVENTS,
        ),
        (head_modules.FactualityHead(8, 3, hidden=8, dropout=0), EVENTS),
        (head_modules.PairHead(8, 3, hidden=6, dropout=0, hinted=False, likeness=True), PAIRS),
    ],
)
def test_a_query_s_logits_do_not_depend_on_its_batch(head, queries):
    vectors, queries = torch.randn(30, 8), torch.tensor(queries)
    alone = torch.cat([head(vectors, query[None]) for query in queries])
    torch.testing.assert_close(head(vectors, queries), alone)


@given(st.lists(st.tuples(st.integers(0, 39), st.integers(1, 260)), min_size=1))
def test_range_maxima(ranges):
    rows = torch.randn(300, 3, generator=torch.Generator().manual_seed(0))
    expected = torch.stack([rows[start : start + size].amax(dim=0) for start, size in ranges])
    assert head_modules._range_maxima(rows, *torch.tensor(ranges).T).equal(expected)


def test_the_partial_loss_matches_autograd():
    logits = torch.randn(3, 4, requires_grad=True)
    allowed = torch.tensor([[1, 0, 0, 0], [0, 1, 1, 0], [1, 1, 1, 1]], dtype=torch.bool)
    expected = -(logits.softmax(-1) * allowed).sum(-1).log().sum()
    expected.backward()
    loss, gradient = partial_cross_entropy(logits.detach().numpy(), allowed.numpy())
    assert loss == pytest.approx(expected.item(), abs=1e-5)
    np.testing.assert_allclose(gradient, logits.grad, atol=1e-6)
    assert not gradient[2].any()


@given(st.integers(0, 1000), st.integers(1, 4))
def test_viterbi_finds_the_best_valid_tags(seed, length):
    scores = np.random.default_rng(seed).normal(size=(length, 5))
    valid = [
        path
        for path in product(range(5), repeat=length)
        if all(
            tag not in (2, 4) or before in (tag - 1, tag) for before, tag in pairwise([0, *path])
        )
    ]
    assert best_tags(scores) == list(max(valid, key=lambda path: scores[range(length), path].sum()))


def test_labels_compete_for_a_span():
    first = [[0.4, 0.6, 0], [0.3, 0, 0.7], [1, 0, 0]]
    second = [[0.2, 0.8, 0], [0.1, 0, 0.9], [0.75, 0, 0.25]]
    assert list(best_spans(np.stack([first, second], axis=1))) == [(1, 0, 2, 0.75)]
    assert list(best_spans(np.zeros((3, 0, 3)))) == []


def test_int8_weights_are_small_and_close():
    module = torch.nn.Linear(256, 64)
    exact = dump_weights(module)
    torch.testing.assert_close(read_weights(exact), dict(module.state_dict()), atol=0, rtol=0)
    save_as_int8(module)
    small = dump_weights(module)
    assert len(small) < len(exact) / 3
    torch.testing.assert_close(read_weights(small), dict(module.state_dict()), atol=3e-4, rtol=0)


def test_the_optimizer_is_adamw():
    expected = torch.nn.Parameter(torch.randn(4, 3))
    weights = expected.detach().numpy().copy()
    reference, ours = torch.optim.AdamW([expected], lr=0.1, betas=(0.9, 0.99)), make_adamw(0.01)
    for _ in range(3):
        expected.grad = torch.randn(4, 3)
        weights, _ = ours((0, "W"), weights, expected.grad.numpy().copy(), lr_scale=10)
        reference.step()
    np.testing.assert_allclose(weights, expected.detach(), atol=1e-5)


def test_the_schedule_rises_then_falls():
    rates = warmup_decay(1.0, total_steps=6, warmup=1 / 3)
    assert [next(rates) for _ in range(8)] == [0.5, 1, 1, 0.75, 0.5, 0.25, 0, 0]
