"""Question answering, KIGP and PETR."""

import pytest
import spacy
import torch

from spacy_eventx import Event, from_record
from spacy_eventx.models import precision
from spacy_eventx.models.headed import head_of
from spacy_eventx.models.interaction_graph import InteractionGraph
from spacy_eventx.models.prompt_modules import AnswerHead, ClozeHead
from spacy_eventx.models.transformer_layer import shim_of
from spacy_eventx.training.thresholds import fit_margin
from spacy_eventx.words import Words

from .helpers import (
    CORPUS,
    HEADS,
    examples_of,
    make_pipeline,
    make_prompted,
    record,
    train,
    without_scores,
)


def reader_of(nlp, name):
    return nlp.get_pipe(name).model.layers[0]


def prompts_of(nlp, name, text, triggers=()):
    """What the component's language model is given, with our own tokens as <0>, <1>, ..."""
    doc = nlp.make_doc(text)
    doc._.events = [Event(doc[index : index + 1], label) for index, label in triggers]
    reader = reader_of(nlp, name)
    shim, prompter = shim_of(reader), reader._func.args[0]
    queries = [query for query, _ in nlp.get_pipe(name).ask(Words(doc))]
    names, size = shim.tokenizer.convert_ids_to_tokens, len(shim.tokenizer)
    return [
        " ".join(names(p) if p < size else f"<{p - size}>" for p in prompt.pieces).replace(
            " ##", ""
        )
        for prompt in prompter.write(shim, reader.attrs["fitted"], queries)[0]
    ]


def untrained(transformer, name, **settings):
    return train(make_prompted(transformer, [name], **settings), steps=0)


def test_the_prompted_models_overfit_save_and_reload(prompted, tmp_path):
    prompted.to_disk(tmp_path)
    for nlp in (prompted, spacy.load(tmp_path)):
        for gold in CORPUS:
            assert without_scores(nlp(gold["text"])) == without_scores(from_record(nlp, gold))


def test_prompted_and_shared_models_mix(prompted, tiny):
    nlp = spacy.blank("en")
    nlp.add_pipe("eventx_encoder", source=tiny)
    for name, source in zip(HEADS, (tiny, prompted, prompted, tiny), strict=True):
        nlp.add_pipe(name, source=source)
    nlp.add_pipe("eventx_graph")
    assert without_scores(nlp(CORPUS[0]["text"])) == without_scores(from_record(nlp, CORPUS[0]))


def test_a_trigger_prompt(transformer):
    nlp = untrained(transformer, "eventx_triggers", topic_words=2)
    assert prompts_of(nlp, "eventx_triggers", "A storm hit the [SEP] mill") == [
        "[CLS] verb [SEP] a storm hit the [ sep ] mill [SEP] sep storm [SEP]"
    ]
    nlp = untrained(transformer, "eventx_triggers", topic_words=0)
    assert prompts_of(nlp, "eventx_triggers", "Prices rose") == [
        "[CLS] verb [SEP] prices rose [SEP]"
    ]


def test_each_role_of_the_type_is_asked_with_the_trigger_marked(transformer):
    questions = {"agent": "Who {trigger}?", "Layoff agent": "Which mill?"}
    nlp = untrained(transformer, "eventx_arguments", topic_words=0, questions=questions)
    assert prompts_of(nlp, "eventx_arguments", "hit and hit", [(0, "Other"), (2, "Layoff")]) == [
        "[CLS] who hit ? [SEP] @ hit @ and hit [SEP]",
        "[CLS] which mill ? [SEP] hit and @ hit @ [SEP]",
        "[CLS] what is the patient of the layoff in hit ? [SEP] hit and @ hit @ [SEP]",
    ]


def test_a_long_sentence_is_asked_about_in_parts(prompted):
    text = "old " * 400 + "hit " + "old " * 400
    for name in ("eventx_triggers", "eventx_arguments"):
        prompts = prompts_of(prompted, name, text, [(400, "Other")])
        assert max(len(prompt.split()) for prompt in prompts) <= 180
    assert sum(p.split("[SEP]")[1].count("old") for p in prompts) == 128
    prompts = prompts_of(prompted, "eventx_temporal", text * 2, [(400, ""), (1201, "")])
    assert prompts[0].count("old @ hit @ old") == prompts[0].count("old # hit # old") == 1
    assert len(prompts[0].split()) <= 112


def test_an_answer_is_scored_against_the_first_token():
    head = AnswerHead(1, 6)
    head.load_state_dict(
        {
            "no_answer.weight": torch.tensor([[2.0]]),
            "no_answer.bias": torch.zeros(1),
            "answer.weight": torch.tensor([[1.0], [-1.0]]),
            "answer.bias": torch.zeros(2),
        }
    )
    logits = head(torch.tensor([[5.0], [3.0]]), torch.tensor([[1, 0, 0, 1]]))
    assert logits.tolist() == [[0, -30, -30, 10, 3, -3]]


def test_the_dynamic_threshold_wins_back_shy_answers(prompted, tmp_path):
    prompted.to_disk(tmp_path)
    nlp = spacy.load(tmp_path, enable=["eventx_arguments"])
    finder = nlp.get_pipe("eventx_arguments")
    examples = examples_of(nlp, gold_triggers=True)
    while nlp.evaluate(examples)["argument_f"] == 1:
        head_of(finder.model).no_answer.bias.data += 1
    fit_margin(finder, examples)
    nlp.to_disk(tmp_path)
    assert finder.cfg["answer_margin"] > 0
    assert spacy.load(tmp_path).evaluate(examples, batch_size=2)["argument_f"] > 0
    assert nlp.evaluate(examples)["argument_f"] == 1


@pytest.mark.parametrize(
    ("settings", "prompt"),
    [
        (
            {"max_edges": 1},
            "[CLS] <0> earthquake causes fire <1> <2> <3> [SEP] @ earthquakes @ # xq # [SEP] "
            "in this sentence , <4> earthquakes <5> <8> [MASK] <9> <6> xq <7> . [SEP]",
        ),
        (
            {"knowledge": False, "learnable_tokens": False, "trigger_marks": []},
            "[CLS] earthquakes xq [SEP] in this sentence , earthquakes [MASK] xq . [SEP]",
        ),
        ({"knowledge": False, "prompt": False}, "[CLS] @ earthquakes @ # xq # [SEP]"),
    ],
)
def test_a_causal_prompt(transformer, settings, prompt):
    nlp = untrained(transformer, "eventx_causal", **settings)
    assert prompts_of(nlp, "eventx_causal", "Earthquakes xq", [(0, ""), (1, "")]) == [prompt]


def test_the_graph_convolution_by_hand():
    graph = InteractionGraph(width=1, units=2, mentions=2)
    graph.linear.weight.data = torch.tensor([[1.0], [-1.0]])
    # Two events in the text, two in the prompt, and their knowledge.
    nodes = torch.tensor([1.0, 2, 10, 20, 100, -200]).view(1, 6, 1)
    assert graph(nodes).tolist() == [[[103, 0], [0, 197], [130, 0], [0, 170]]]


def test_the_graph_and_the_learnable_tokens_get_a_gradient(transformer):
    nlp = untrained(transformer, "eventx_causal")
    nlp.update(examples_of(nlp), sgd=False)
    assert head_of(nlp.get_pipe("eventx_causal").model).graph.linear.weight.grad.any()
    assert shim_of(reader_of(nlp, "eventx_causal")).module.new_tokens.grad.any(dim=1).all()


@pytest.mark.parametrize("switch", ["graph", "knowledge", "learnable_tokens", "prompt"])
def test_kigp_learns_without_each_part(transformer, switch):
    nlp = train(make_prompted(transformer, ["eventx_causal"], **{switch: False}), steps=60)
    assert nlp.evaluate(examples_of(nlp))["causal_f"] == 1


def test_a_temporal_prompt_leaves_out_the_sentences_between(transformer):
    nlp = untrained(transformer, "eventx_temporal", template="It is {e1} {mask} it is {e2}")
    nlp.get_pipe("eventx_temporal").max_sentence_gap = 5
    text = "A storm hit. The town is old. Prices rose."
    assert prompts_of(nlp, "eventx_temporal", text, [(2, ""), (10, "")]) == [
        "[CLS] a storm @ hit @ . prices # rose # . [SEP] it is hit [MASK] it is rose [SEP]"
    ]


def test_a_hard_verbalizer_is_the_mean_of_its_words_in_the_language_model(transformer, monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: False)
    from transformers import BertForMaskedLM

    words = {"BEFORE": ["old", "town"]}
    nlp = untrained(transformer, "eventx_temporal", verbalizer="hard", label_words=words)
    scorer, shim = nlp.get_pipe("eventx_temporal"), shim_of(reader_of(nlp, "eventx_temporal"))
    doc = nlp.make_doc("hit rose")
    doc._.events = [Event(doc[:1]), Event(doc[1:])]
    [(_, _, logits)] = scorer.answers([doc])
    ids = shim.tokenizer("@ hit @ # rose # [SEP] hit (Trigger) [MASK] rose (Trigger)").input_ids
    stock = BertForMaskedLM.from_pretrained(transformer)(torch.tensor([ids])).logits[0]
    at_mask = stock[ids.index(shim.tokenizer.mask_token_id)]
    expected = at_mask[shim.tokenizer.convert_tokens_to_ids(["old", "town"])].mean().item()
    assert logits[0, scorer.outputs.index("BEFORE forward")] == pytest.approx(expected, abs=1e-5)
    before = head_of(scorer.model).output.weight.clone()
    nlp.update(examples_of(nlp))
    assert torch.equal(head_of(scorer.model).output.weight, before)


def test_the_triggers_in_the_text_add_logits_by_hand():
    head = ClozeHead(1, 1, hard=True, read_triggers=True)
    weights = {"output.weight": [[2.0]], "triggers.weight": [[10.0, 100.0]]}
    head.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    # [MASK], a trigger of two pieces, one of one piece, both in the template, and no knowledge.
    vectors = torch.tensor([[1.0], [2], [4], [5], [7], [9]])
    assert head(vectors, torch.tensor([[0, 1, 3, 4, 5, 6, 6, 6]])).tolist() == [[2 + 30 + 500]]


@pytest.mark.parametrize("kind", ["causal", "temporal"])
def test_a_scorer_that_reads_the_triggers_learns_and_reloads(transformer, tmp_path, kind):
    nlp = make_prompted(transformer, [f"eventx_{kind}"], read_triggers=True)
    train(nlp, steps=40).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert head_of(nlp.get_pipe(f"eventx_{kind}").model).triggers is not None
    assert nlp.evaluate(examples_of(nlp))[f"{kind}_f"] == 1


def test_prompt_tuning_leaves_the_language_model_alone(transformer):
    nlp = untrained(transformer, "eventx_temporal", tuning="prompt", prompt_tokens=3)
    module = shim_of(reader_of(nlp, "eventx_temporal")).module
    before = {name: weights.clone() for name, weights in module.state_dict().items()}
    nlp.update(examples_of(nlp))
    changed = [name for name, new in module.state_dict().items() if not new.equal(before[name])]
    assert changed == ["new_tokens"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"template": "{e1} {e2}"}, "needs {mask}"),
        ({"template": "{e1} {mask} {e2} {label}"}, "unknown field"),
        ({"template": "{e1 {mask}"}, "malformed"),
        ({"tuning": "prompt"}, "needs prompt_tokens"),
    ],
)
def test_a_bad_setting_is_named(transformer, settings, message):
    with pytest.raises(ValueError, match=message):
        make_prompted(transformer, ["eventx_temporal"], **settings)


def test_labels_come_from_the_data(transformer):
    odd = record("hit rose", [("hit", "", {}), ("rose", "", {})])
    odd["relations"] = [{"source": 1, "target": 0, "label": "MEETS", "kind": "temporal"}]
    nlp = train(make_prompted(transformer, ["eventx_temporal"]), [odd], steps=20)
    assert nlp.evaluate(examples_of(nlp, [odd]))["temporal_f"] == 1
    with pytest.raises(ValueError, match="needs words for 'MEETS'"):
        train(make_prompted(transformer, ["eventx_temporal"], verbalizer="hard"), [odd])


@pytest.mark.parametrize("name", HEADS)
def test_the_labels_that_are_scored_against_change_no_prediction(prompted, name):
    text = CORPUS[1]["text"]
    other = record(text, [(t, k, {"place": "people"}) for t, k in _TRIGGERS], [(2, "CAUSES", 0)])
    seen = []
    with prompted.select_pipes(enable=name):
        for gold in (CORPUS[1], other):
            [example] = examples_of(prompted, [gold])
            prompted.evaluate([example])
            answers = prompted.get_pipe(name).answers([example.predicted])
            seen.append([logits.tolist() for *_, logits in answers])
    assert seen[0]
    assert seen[0] == seen[1]


_TRIGGERS = [("rose", "Increase"), ("hit", "Impact"), ("sang", "Other")]


def test_the_shared_heads_use_topic_words_and_knowledge(transformer, tmp_path):
    nlp = make_pipeline(transformer, heads=[], graph=False)
    for name in HEADS:
        hint = {"topic_words": 2} if name in HEADS[:2] else {"knowledge": True}
        nlp.add_pipe(name, config={"model": {"hidden": 32, "dropout": 0.0, **hint}})
    train(nlp).to_disk(tmp_path)
    assert all(head_of(nlp.get_pipe(name).model).hint.weight.any() for name in HEADS)
    nlp = spacy.load(tmp_path)
    for gold in CORPUS:
        assert without_scores(nlp(gold["text"])) == without_scores(from_record(nlp, gold))
