import re
import string

import pytest
import spacy
import torch
from hypothesis import settings
from transformers import BertConfig, BertModel, BertTokenizer

from .helpers import CORPUS, make_pipeline, train

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def transformer(tmp_path_factory):
    """A folder with a tiny, untrained BERT."""
    folder = tmp_path_factory.mktemp("bert")
    words = {word for record in CORPUS for word in re.findall(r"\w+", record["text"].lower())}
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
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def tiny(transformer):
    """A pipeline that knows `CORPUS` by heart."""
    return train(make_pipeline(transformer))


@pytest.fixture(scope="session")
def shipped():
    return spacy.load("en_eventx")
