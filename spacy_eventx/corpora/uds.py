"""Universal Decompositional Semantics' It-Happened, as three-way factuality."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import conllu
from conllu import Token

from ..errors import DataError
from ..gold_files import Placed
from ..text_files import open_text, read_lines, read_text
from .reading import TokenizedText, find_files, reading

JOIN_TABLE = "ewt-join.tsv"
_NEGATORS = {"not", "never", "no", "neither", "nor", "nobody", "nothing", "none", "without"}
# What these govern does not happen.
_PREVENTERS = {"fail", "refuse", "deny", "forget", "decline", "unable", "avoid", "prevent"}


def read_uds(path: Path) -> Iterator[Placed]:
    """`path` is a split of the English Web Treebank, with a folder `uds` beside or above it.

    A predicate is kept if its annotators agree. UDS says only whether it happened: one that did
    not is negated if the treebank shows a negation on it, and possible otherwise.
    """
    folder = next(filter(Path.is_dir, (parent / "uds" for parent in path.resolve().parents)), None)
    if folder is None:
        raise DataError(f"{path}: the labels must be in a folder uds, beside or above it")
    happened = _read_verdicts(folder)
    for _, name in read_lines(path):
        source = path.resolve().parent.parent / "sources" / name.strip()
        with reading(source):
            trees = conllu.parse(read_text(source))
            sentences = [[t for t in tree if isinstance(t["id"], int)] for tree in trees]
            text = TokenizedText([token["form"] for token in tokens] for tokens in sentences)
            events = [
                {
                    **text.span(token["id"] - 1, token["id"], sentence=number),
                    "factuality": _factuality(verdict, token, tokens),
                }
                for number, (tree, tokens) in enumerate(zip(trees, sentences, strict=True))
                for token in tokens
                if (verdict := happened.get((tree.metadata["sent_id"], token["id"]))) is not None
            ]
            record = text.record(id=source.stem, events=events, labelled=["factuality"])
        if events:
            yield str(source), record


def read_answers(folder: Path) -> list[dict[str, str]]:
    return _rows(find_files(folder, "it-happened_*07092017.tsv")[0])


def _read_verdicts(folder: Path) -> dict[tuple[str, int], bool]:
    answers = defaultdict(set)
    rows, places = read_answers(folder), _rows(find_files(folder, JOIN_TABLE)[0])
    with reading(folder):
        for row in rows:
            happened = row["Happened"].lower()
            if row["Keep"].lower() == "true" and happened != "na":
                answers[row["Sentence.ID"], int(row["Pred.Token"])].add(happened == "true")
        return {
            (row["sent_id"], int(row["token_id"])): min(own)
            for row in places
            if len(own := answers[row["Sentence.ID"], int(row["Token"])]) == 1
        }


def _rows(path: Path) -> list[dict[str, str]]:
    with open_text(path) as file, reading(path):
        lines = filter(str.strip, file)
        return list(csv.DictReader(lines, restval="", delimiter="\t", quoting=csv.QUOTE_NONE))


def _factuality(happened: bool, token: Token, tokens: list[Token]) -> str:
    return "actual" if happened else "negated" if _is_negated(token, tokens) else "possible"


def _is_negated(token: Token, tokens: list[Token]) -> bool:
    """By a word of its own, of its subject or object, or of the verb that it completes."""
    own = [child for child in tokens if child["head"] == token["id"]]
    core = {child["id"] for child in own if child["deprel"].startswith(("nsubj", "obj"))}
    own += [child for child in tokens if child["head"] in core and child["deprel"] == "det"]
    if any(child["lemma"].lower() in _NEGATORS and child["deprel"] != "discourse" for child in own):
        return True
    head = tokens[token["head"] - 1]
    if token["deprel"] not in ("xcomp", "ccomp"):
        return False
    return head["lemma"] in _PREVENTERS or (
        token["deprel"] == "xcomp" and _is_negated(head, tokens)
    )
