"""Turn the public corpora into en_eventx's training, development and test files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import spacy
import typer
from spacy.language import Language

from spacy_eventx import from_record
from spacy_eventx.cli.messages import plain_messages
from spacy_eventx.gold_files import write_docs
from spacy_eventx.records import Record
from spacy_eventx.sentences import find_sentence_starts

from .passages import Sentence, cut, sentences_of
from .splits import read_splits


class Share(NamedTuple):
    passes: float  # over the corpus in one epoch, each cut in other places
    passage_words: range
    has_context: bool = True


# Short passages let every batch mix corpora. Links need longer ones than triggers and arguments.
_SHORT, _LONG = range(30, 110), range(90, 200)
MIXES = {
    "base": {
        "maven": Share(1, _SHORT, has_context=False),
        "propbank": Share(1, range(60, 110)),
        "matres": Share(1.3, _LONG),
        "eventstoryline": Share(2, _LONG),
        "ecbplus": Share(1, _SHORT),
        "maven-causal": Share(1, _LONG),
        "meci": Share(1, _LONG),
        "qanom": Share(0.25, _SHORT, has_context=False),
    },
    "graph": {
        "maven": Share(0.6, _SHORT, has_context=False),
        "propbank": Share(0.8, range(60, 110)),
        "uds": Share(0.25, range(60, 110)),
        "order": Share(1.2, _LONG),
        "eventstoryline": Share(1.5, _LONG),
        "coreference": Share(3.5, _LONG),
        "maven-causal": Share(0.4, _LONG),
        "meci": Share(0.5, _LONG),
        "qanom": Share(0.08, _SHORT, has_context=False),
        "written": Share(9, _LONG),
    },
}
_SHARED_RUN = 12
_SHORTEST_MATCH = 6


def main(corpora: Path, output: Path) -> None:
    nlp = spacy.blank("en")
    with plain_messages():
        splits = read_splits(corpora)
    held_out = {
        run
        for split in (splits.dev, splits.test)
        for records in split.values()
        for sentence in _sentences(nlp, records)
        for run in word_runs(sentence.text)
    }
    files: dict[str, list[Record]] = {}
    for stage, mix in MIXES.items():
        train, random = files.setdefault(f"train-{stage}", []), Random(0)
        for name, share in mix.items():
            labelled = [s for s in _sentences(nlp, splits.train[name]) if s.is_labelled]
            kept = [s for s in labelled if held_out.isdisjoint(word_runs(s.text))]
            passages = list(_passages(kept, share, random))
            train += passages
            words = sum(len(passage.text.split()) for passage in passages)
            print(
                f"{stage}, {name}: {words:,} words; {len(labelled) - len(kept)} sentences held out"
            )
    files["dev"] = [record for records in splits.dev.values() for record in records]
    files |= {f"dev/{name}": records for name, records in splits.dev.items()}
    files |= {f"test/{name}": records for name, records in splits.test.items()}
    for name, records in files.items():
        write_docs((from_record(nlp, record) for record in records), output / f"{name}.spacy")


def word_runs(sentence: str) -> Iterator[str]:
    """What two copies of a sentence have in common, however each was cased and tokenized."""
    words = re.findall(r"[a-z0-9]+", sentence.lower())
    if len(words) >= _SHORTEST_MATCH:
        for start in range(max(len(words) - _SHARED_RUN, 0) + 1):
            yield "".join(words[start : start + _SHARED_RUN])


def _sentences(nlp: Language, records: Iterable[Record]) -> Iterator[Sentence]:
    for record in records:
        if record.sentences:
            yield from sentences_of(record)
            continue
        starts = [0, *find_sentence_starts(nlp.make_doc(record.text))]
        for start, end in zip(starts, [*starts[1:], len(record.text)], strict=True):
            yield Sentence(record, start, start + len(record.text[start:end].rstrip()))


def _passages(sentences: list[Sentence], share: Share, random: Random) -> Iterator[Record]:
    if share.has_context:
        documents: dict[int, list[Sentence]] = {}
        for sentence in sentences:
            documents.setdefault(id(sentence.record), []).append(sentence)
        groups = list(documents.values())
    else:
        # Lone sentences are joined, as in the windows that the encoder reads in real texts.
        shuffled = random.sample(sentences, len(sentences))
        groups = [shuffled[start : start + 50] for start in range(0, len(shuffled), 50)]
    whole, part = divmod(share.passes, 1)
    for group in groups * int(whole) + random.sample(groups, round(len(groups) * part)):
        yield from cut(group, share.passage_words, random)


if __name__ == "__main__":
    typer.run(main)
