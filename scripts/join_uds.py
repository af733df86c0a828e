"""Find UDS's predicates, which count the words of an old English Web Treebank, in the current one.

A few sentences and words have been split or joined since, so each is sought nearby, by its lemma.
"""

import csv
import html
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import conllu

from spacy_eventx.corpora.uds import JOIN_TABLE, read_answers
from spacy_eventx.text_files import read_text

_NEARBY = (0, 1, -1, 2, -2)


def join_uds(corpora: Path) -> None:
    with (corpora / "uds" / JOIN_TABLE).open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter="\t")
        table.writerows(
            [("Sentence.ID", "Token", "sent_id", "token_id"), *find_predicates(corpora)]
        )


def find_predicates(corpora: Path) -> Iterator[tuple[str, int, str, int]]:
    lemmas: dict[str, dict[int, str]] = defaultdict(dict)
    for row in read_answers(corpora / "uds"):
        lemmas[row["Sentence.ID"]][int(row["Pred.Token"])] = html.unescape(
            row["Pred.Lemma"]
        ).lower()
    ewt = corpora / "propbank-ewt/UD_English-EWT/not-to-release"
    for split in ("train", "dev", "test"):
        names = read_text(ewt / f"file-lists/files.{split}").split()
        trees = [tree for name in names for tree in conllu.parse(read_text(ewt / "sources" / name))]
        drift = 0
        for number in range(1, len(trees) + len(_NEARBY)):
            wanted = lemmas.get(name := f"en-ud-{split}.conllu {number}", {})
            options = {
                drift + step: _find(wanted, trees[at])
                for step in _NEARBY
                if 0 <= (at := number - 1 + drift + step) < len(trees)
            }
            best = max(options, key=lambda own: len(options[own]), default=drift)
            if found := options.get(best):
                sentence = trees[number - 1 + best].metadata["sent_id"]
                yield from ((name, old, sentence, new) for old, new in found.items())
                drift = best if len(found) > 1 else drift


def _find(wanted: dict[int, str], tree: Any) -> dict[int, int]:
    words = {token["id"]: (token["lemma"].lower(), token["form"].lower()) for token in tree}
    near = ((old, old + step) for step in reversed(_NEARBY) for old in wanted)
    return {old: new for old, new in near if wanted[old] in words.get(new, ())}
