"""PosEKE-GPT2's lexicon: the triggers and arguments of the training data, and the user's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple, Self

from spacy.tokens import Doc

from ..words import Words

KINDS = ("triggers", "arguments")
_MAX_ENTRY_WORDS = 12

Entry = tuple[str, str]  # its kind and key


class Lexicon(NamedTuple):
    """For each entry, the number of texts that it is known from. A user's list counts as one."""

    triggers: dict[str, int]
    arguments: dict[str, int]

    @classmethod
    def build(cls, golds: Iterable[Doc], added: Mapping[str, Sequence[str]]) -> Self:
        for kind, phrases in added.items():
            if kind not in KINDS or isinstance(phrases, str):
                raise ValueError('A lexicon is {"triggers": [...], "arguments": [...]}.')
        # A text that is in the data twice is still one text.
        known = {(hash(gold.text), entry) for gold in golds for entry in entries_of(gold)}
        counts = Counter(entry for _, entry in known)
        counts.update({(kind, _key(phrase)) for kind in added for phrase in added[kind]})
        ordered = sorted(counts.items())
        return cls(*({key: n for (own, key), n in ordered if own == kind} for kind in KINDS))

    def find(
        self, words: Words, context: range, own: Set[Entry] = frozenset()
    ) -> dict[str, list[range]]:
        """The first place of each entry in a context, less those known only from its `own`."""
        keys = [_key(words.texts[word]) for word in context]
        found: dict[str, dict[str, range]] = {kind: {} for kind in KINDS}
        for start in range(len(keys)):
            key = ""
            for stop in range(start + 1, min(start + _MAX_ENTRY_WORDS, len(keys)) + 1):
                key += keys[stop - 1]
                for kind, counts in zip(KINDS, self, strict=True):
                    if counts.get(key, 0) > ((kind, key) in own):
                        found[kind].setdefault(key, range(start, stop))
        return {kind: list(places.values()) for kind, places in found.items()}


def entries_of(gold: Doc) -> frozenset[Entry]:
    events = gold._.events
    triggers = {("triggers", _key(event.anchor.text)) for event in events}
    arguments = {("arguments", _key(a.anchor.text)) for event in events for a in event.arguments}
    return frozenset(triggers | arguments)


def _key(phrase: str) -> str:
    """Without spaces, an entry matches however it is tokenized."""
    return "".join(phrase.lower().split())
