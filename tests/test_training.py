import json

import pytest
import spacy
import torch
from spacy.training import Example
from spacy.util import load_config

from spacy_eventx import DataError, Event, from_record, to_record
from spacy_eventx.errors import DataWarning
from spacy_eventx.models import precision, transformer_shim
from spacy_eventx.models.headed import head_of
from spacy_eventx.models.transformer_layer import shim_of
from spacy_eventx.training import resume
from spacy_eventx.training.corpus import make_corpus
from spacy_eventx.training.optimizer import make_adamw
from spacy_eventx.training.warm_start import warm_start
from spacy_eventx.words import Words

from .helpers import (
    CORPUS,
    HEADS,
    ROOT,
    examples_of,
    make_pipeline,
    record,
    train,
    without_scores,
    write_jsonl,
)

MEASURES = dict(zip(HEADS, ["trigger_f", "argument_f", "causal_f", "temporal_f"], strict=True))
TEXTS = [data["text"] for data in CORPUS]


def encoder_module(nlp):
    return shim_of(nlp.get_pipe("eventx_encoder").model)._model


def encoder_weights(nlp):
    return torch.nn.utils.parameters_to_vector(encoder_module(nlp).parameters()).detach()


def encoder_gradient(nlp, examples):
    encoder_module(nlp).zero_grad()
    nlp.update(examples, sgd=False)
    return torch.cat(
        [p.grad.flatten() for p in encoder_module(nlp).parameters() if p.grad is not None]
    )


@pytest.mark.parametrize("name", HEADS)
def test_each_component_overfits_saves_and_reloads(transformer, tmp_path, name):
    nlp = train(make_pipeline(transformer, [name]))
    examples = examples_of(nlp, gold_triggers=name != "eventx_triggers")
    assert nlp.evaluate(examples)[MEASURES[name]] == pytest.approx(1)

    def predict(pipeline):
        return [to_record(pipeline(example.predicted.copy())) for example in examples]

    nlp.to_disk(tmp_path)
    assert predict(spacy.load(tmp_path)) == predict(nlp)
    assert predict(make_pipeline("unused", [name]).from_bytes(nlp.to_bytes())) == predict(nlp)


def test_the_components_learn_together(tiny):
    assert [without_scores(doc) for doc in tiny.pipe(TEXTS)] == [
        without_scores(from_record(tiny, data)) for data in CORPUS
    ]
    assert tiny.get_pipe("eventx_triggers").labels == ("Impact", "Increase", "Layoff", "Other")
    assert tiny.get_pipe("eventx_arguments").labels == ("agent", "patient", "place")
    assert tiny.get_pipe("eventx_temporal").labels == ("BEFORE", "SIMULTANEOUS")


@pytest.mark.parametrize(
    ("records", "options"),
    [
        (CORPUS, {"exclude": ["eventx_temporal"]}),
        ([record(TEXTS[0], [("hit", "Impact", {})])], {}),
        (CORPUS, {"annotates": ["eventx_encoder"]}),
    ],
    ids=["last head frozen", "last head has nothing to score", "encoder annotates"],
)
def test_the_encoder_learns(transformer, records, options):
    nlp = train(make_pipeline(transformer), steps=0)
    before = encoder_weights(nlp)
    nlp.update(examples_of(nlp, records), **options)
    assert not torch.equal(encoder_weights(nlp), before)


def test_the_encoder_learns_the_same_with_the_graph_frozen(transformer):
    weights = []
    for frozen in ([], ["eventx_graph"]):
        nlp = train(make_pipeline(transformer), steps=0)
        for _ in range(3):
            nlp.update(examples_of(nlp), exclude=frozen)
        nlp("The next use of the encoder closes the batch.")
        weights.append(encoder_weights(nlp))
    torch.testing.assert_close(*weights)


def test_a_frozen_encoder_must_annotate(transformer):
    nlp = train(make_pipeline(transformer), steps=0)
    before = encoder_weights(nlp)
    with pytest.raises(ValueError, match="annotating_components"):
        nlp.update(examples_of(nlp), exclude=["eventx_encoder"])
    losses = nlp.update(examples_of(nlp), exclude=["eventx_encoder"], annotates=["eventx_encoder"])
    assert losses["eventx_triggers"] > 0
    assert torch.equal(encoder_weights(nlp), before)


@pytest.mark.parametrize(
    ("labelled", "learning"),
    [
        ([], set()),
        (["triggers"], {"eventx_triggers"}),
        (["arguments", "temporal"], {"eventx_arguments", "eventx_temporal"}),
        ({"causal": [[0, 20]]}, set()),
        ({"causal": [[0, 40]]}, {"eventx_causal"}),
    ],
)
def test_absence_teaches_only_where_labelled(transformer, labelled, learning):
    nlp = train(make_pipeline(transformer), steps=0)
    data = record(TEXTS[0], [("hit", "", {}), ("laid off", "", {})], labelled=labelled)
    losses = nlp.update(examples_of(nlp, [data]))
    assert {name for name, loss in losses.items() if loss > 0} == learning


def test_undirected_links_give_undirected_predictions(transformer):
    data = json.loads(json.dumps(CORPUS[0]))
    data["relations"] = [{"source": 1, "target": 0, "label": "CAUSES", "directed": False}]
    nlp = train(make_pipeline(transformer, ["eventx_triggers", "eventx_causal"]), [data])
    assert [link.directed for link in nlp(data["text"])._.event_relations] == [False]


def test_gold_with_other_tokens_is_aligned_by_characters(transformer):
    nlp = make_pipeline(transformer, ["eventx_triggers"])
    gold = from_record(nlp, CORPUS[0])
    with gold.retokenize() as retokenizer:
        retokenizer.merge(gold[0:2])
    examples = [Example(nlp.make_doc(gold.text), gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    assert nlp(gold.text)._.events == gold._.events


def test_what_cannot_be_learnt_is_reported(transformer):
    text = "It hit. Then. Later. The town fled."
    data = record(text, [("hit", "A", {"place": "town"}), ("fled", "B", {})], [(0, "CAUSES", 1)])
    with pytest.warns(DataWarning) as caught:
        nlp = train(make_pipeline(transformer), [data], steps=1)
    messages = " ".join(str(warning.message) for warning in caught)
    assert "eventx_arguments cannot learn 1 arguments outside" in messages
    assert "eventx_causal cannot learn 1 links beyond" in messages
    assert "eventx_temporal found no labels" in messages
    assert not [link for link in nlp(text)._.event_relations if link.kind == "temporal"]


def test_an_unseen_label_is_refused(transformer):
    nlp = train(make_pipeline(transformer), steps=0)
    with pytest.raises(ValueError, match="does not have the label 'Novel'"):
        nlp.update(examples_of(nlp, [record(TEXTS[0], [("hit", "Novel", {})])]))


def test_pairs_grow_linearly(tiny):
    scorer = tiny.get_pipe("eventx_causal")
    for length in (200, 400):
        doc = tiny.make_doc("hit " * length)
        doc._.events = [Event(doc[i : i + 1]) for i in range(length)]
        assert sum(1 for _ in scorer.ask(Words(doc))) == 24 * length - 300


def test_recomputing_and_bfloat16_give_the_same_gradient(transformer, monkeypatch):
    nlp = train(make_pipeline(transformer), steps=0)
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: False)
    plain = encoder_gradient(nlp, examples_of(nlp))
    monkeypatch.setattr(transformer_shim, "_MAX_KEPT_STATES", 0)
    torch.testing.assert_close(encoder_gradient(nlp, examples_of(nlp)), plain)
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: True)
    halved = encoder_gradient(nlp, examples_of(nlp))
    assert not torch.equal(halved, plain)
    assert torch.cosine_similarity(halved, plain, dim=0) > 0.99


def test_a_warm_start_copies_the_labels_that_both_schemas_have(transformer, tiny, tmp_path):
    tiny.to_disk(tmp_path)
    data = record(TEXTS[0], [("storm", "Bad", {}), ("hit", "Layoff", {})])
    nlp = train(make_pipeline(transformer, ["eventx_triggers"]), [data], steps=0)
    warm_start(nlp, str(tmp_path))
    old, new = (pipeline.get_pipe("eventx_triggers") for pipeline in (tiny, nlp))
    rows = [head_of(c.model).output.weight[c.outputs.index("type=Layoff")] for c in (old, new)]
    assert torch.equal(*rows)
    assert torch.equal(head_of(old.model).project.weight, head_of(new.model).project.weight)


def test_an_untyped_argument_head_keeps_what_a_typed_one_knew_of_all_roles(transformer, tmp_path):
    pipelines = [make_pipeline(transformer, [], graph=False) for _ in range(2)]
    for nlp, typed in zip(pipelines, (True, False), strict=True):
        nlp.add_pipe("eventx_arguments", config={"model": {"hidden": 32, "event_types": typed}})
        train(nlp, steps=3 * typed)
    pipelines[0].to_disk(tmp_path)
    warm_start(pipelines[1], str(tmp_path))
    old, new = (head_of(nlp.get_pipe("eventx_arguments").model) for nlp in pipelines)
    state = torch.ones(32)
    assert old.any_role(state).any()
    expected = old.output(state).view(-1, 3) + old.any_role(state)
    assert torch.allclose(new.output(state), expected.flatten(), atol=1e-5)


def test_a_teacher_stands_in_for_the_layers_that_the_data_lacks(transformer, tiny, tmp_path):
    tiny.to_disk(tmp_path / "teacher")
    unlinked = write_jsonl(tmp_path / "a.jsonl", [gold | {"relations": []} for gold in CORPUS])
    nlp = make_pipeline(transformer)
    examples = make_corpus(unlinked, teacher=str(tmp_path / "teacher"))(nlp)
    optimizer = nlp.initialize(lambda: examples, sgd=make_adamw(0.002))
    assert nlp.get_pipe("eventx_temporal").labels == ("BEFORE", "SIMULTANEOUS")
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    assert len(nlp(CORPUS[1]["text"])._.event_relations) == 3
    linked = make_corpus(write_jsonl(unlinked, CORPUS), teacher=str(tmp_path / "teacher"))(nlp)
    assert linked[0].reference.user_data["eventx_advice"] == {}


def test_a_stopped_run_goes_on_from_its_checkpoint(transformer, tmp_path, monkeypatch):
    data = str(write_jsonl(tmp_path / "data.jsonl", CORPUS))
    overrides = {
        "paths.train": data,
        "paths.dev": data,
        "components.eventx_encoder.model.name": str(transformer),
        "components.eventx_encoder.model.frozen_layers": 1,
        "training.max_steps": 6,
        "initialize.before_init.evaluations": 2,
    }
    config = load_config(ROOT / "configs/en_eventx.cfg", overrides=overrides)
    update, steps = spacy.Language.update, []

    def update_until_stopped(nlp, *args, **kwargs):
        steps.append(nlp.meta[resume.STEPS_DONE])
        if len(steps) == 4:
            raise KeyboardInterrupt
        return update(nlp, *args, **kwargs)

    monkeypatch.setattr(spacy.Language, "update", update_until_stopped)
    with pytest.raises(KeyboardInterrupt):
        resume.train_or_resume(config, tmp_path / "run")
    for _ in range(2):
        resume.train_or_resume(config, tmp_path / "run")
    assert steps == [1, 2, 3, 4, 5, 6, 7]


def test_a_pipeline_from_a_newer_release_is_refused(tiny, tmp_path):
    tiny.to_disk(tmp_path)
    (tmp_path / "eventx_causal/cfg").write_text('{"version": 99}')
    with pytest.raises(DataError, match="eventx_causal has format version 99"):
        spacy.load(tmp_path)
