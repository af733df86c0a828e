"""Labels as a language model would read them."""

import re

# A key is "no link", a label, or a label that points from the later event to the earlier.
LABEL_WORDS = {
    "no link": ["and", "or", "vague"],
    "CAUSES": ["caused", "causing"],
    "CAUSES backward": ["because", "from"],
    "BEFORE": ["before", "earlier", "then"],
    "BEFORE backward": ["after", "later", "following"],
    "INCLUDES": ["includes", "including", "contains"],
    "INCLUDES backward": ["during", "within", "amid"],
    "SIMULTANEOUS": ["while", "simultaneous", "equals"],
}


def label_words(label: str) -> str:
    """`Life:BeBorn` is "life be born", and `Treatment_Drug` is "treatment drug"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
