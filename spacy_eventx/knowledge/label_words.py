"""Labels as a language model would read them."""

import re


def label_words(label: str) -> str:
    """`Life:BeBorn` is "life be born", and `Treatment_Drug` is "treatment drug"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
