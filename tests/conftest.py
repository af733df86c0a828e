import re
import string

import pytest
import spacy
import torch
from hypothesis import settings
from transformers import (
    BertConfig,
    BertForMaskedLM,
    BertTokenizer,
    GPT2Config,
    GPT2LMHeadModel,
    GPT2Tokenizer,
)

from .helpers import CORPUS, make_pipeline, make_prompted, train

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def transformer(tmp_path_factory):
    """A folder with a tiny, untrained BERT."""
    folder = tmp_path_factory.mktemp("bert")
    words = {word for record in CORPUS for word in re.findall(r"\w+", record["text"].lower())}
    words |= {"what", "of", "in", "agent", "patient", "place", "impact", "layoff", "trigger"}
    letters = string.ascii_lowercase
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation]
    pieces += sorted(words | set(letters)) + [f"##{letter}" for letter in letters]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    BertForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def gpt(tmp_path_factory):
    """A folder with a tiny, untrained GPT-2, whose pieces are bytes and the words of `CORPUS`."""
    folder = tmp_path_factory.mktemp("gpt")
    words = [" ".join(re.findall(r"\w+", str(CORPUS))).lower(), *(r["text"] for r in CORPUS)]
    pieces = GPT2Tokenizer().train_new_from_iterator([words], vocab_size=600)
    pieces.save_pretrained(folder)
    torch.manual_seed(0)
    no_dropout = dict.fromkeys(["attn_pdrop", "embd_pdrop", "resid_pdrop"], 0.0)
    sizes = {"n_embd": 48, "n_layer": 2, "n_head": 2, "n_positions": 128}
    config = GPT2Config(vocab_size=len(pieces), initializer_range=0.1, **sizes, **no_dropout)
    model = GPT2LMHeadModel(config)
    # They are the output layer too, and are not trained, so small ones would cap the logits.
    model.get_input_embeddings().weight.data *= 4
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def tiny(transformer):
    """A pipeline that knows `CORPUS` by heart."""
    return train(make_pipeline(transformer))


@pytest.fixture(scope="session")
def model(tiny, tmp_path_factory):
    """The command line's options for `tiny`."""
    folder = tmp_path_factory.mktemp("model")
    tiny.to_disk(folder)
    return ["--model", folder]


@pytest.fixture(scope="session")
def prompted(transformer):
    """The prompted models of the four components, knowing `CORPUS` by heart."""
    return train(make_prompted(transformer), steps=150)


@pytest.fixture(scope="session")
def shipped():
    return spacy.load("en_eventx")
