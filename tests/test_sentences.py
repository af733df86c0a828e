import textwrap

import pytest
from spacy.tokens import Doc

from spacy_eventx.sentences import ensure_sentences

PARAGRAPH = (
    "Three days of heavy rain caused severe flooding in Tarnmouth on Tuesday, and Mayor "
    "Ilse Varga said Red Cross crews evacuated 400 residents from Old Tarnmouth Harbour. "
    "Engineers from Northern Water Services reopened the main road after the river fell."
)


def split(nlp, text):
    doc = nlp(text)
    ensure_sentences(doc)
    return [" ".join(sentence.text.split()) for sentence in doc.sents]


@pytest.mark.parametrize(
    ("separator", "sentences"),
    [
        (" ", ["It rained.", "Dr. Lee left at 5 p.m. on Monday.", "Why?"]),
        (" ", ['"We won," she said.', '"It is over."', "Nobody cheered."]),
        (" ", ['"Why?" he asked.', "They sold Acme Inc.", "The deal closed in the U.S. on time."]),
        (" ", ["Sales rose in 2020.", "Costs rose by 12.", "so it goes."]),
        ("\n", ["Mill to shut down", "Harnett Steel will close its mill."]),
        ("\r\n", ["Storm Hits Coast", "Thousands Flee", "Power Cut To 40,000 Homes"]),
        ("\n\n", ["a headline in lower case", "and its story."]),
        ("\n", ["Changes:", "- plant closed", "- staff moved", "1. Sales fell", "2. Costs rose"]),
    ],
)
def test_boundaries(blank, separator, sentences):
    assert split(blank, separator.join(sentences)) == sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [40, 60, 72, 80])
def test_wrapped_lines_are_not_sentences(blank, width, newline):
    wrapped = newline.join(["River Floods Town", *textwrap.wrap(PARAGRAPH, width)])
    assert split(blank, wrapped) == ["River Floods Town", *split(blank, PARAGRAPH)]


def test_a_doc_s_own_boundaries_are_kept(blank):
    doc = Doc(blank.vocab, ["Go", ".", "Now", "then"], sent_starts=[True, False, False, True])
    ensure_sentences(doc)
    assert [sentence.text for sentence in doc.sents] == ["Go . Now", "then"]
