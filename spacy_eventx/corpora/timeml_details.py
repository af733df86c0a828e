"""The factuality and dates that follow from TimeML's instances and links."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from ..dates.periods import parse_period

_SUBORDINATED = {
    "COUNTER_FACTIVE": "negated",
    "NEG_EVIDENTIAL": "negated",
    "MODAL": "possible",
    "CONDITIONAL": "possible",
}
_WITHIN = ("IS_INCLUDED", "SIMULTANEOUS", "DURING", "IDENTITY")
_AROUND = ("INCLUDES", "SIMULTANEOUS", "IDENTITY")


def read_details(root: Element) -> dict[str, dict[str, str]]:
    """The `factuality` and `date` of each event instance that has them."""
    details: dict[str, dict[str, str]] = defaultdict(dict)
    subordinated = {
        link.get("subordinatedEventInstance"): verdict
        for link in root.iter("SLINK")
        if (verdict := _SUBORDINATED.get(link.get("relType", "")))
    }
    instances = list(root.iter("MAKEINSTANCE"))
    # In a third of AQUAINT's files, nearly every event is marked as negated.
    is_sound = 2 * sum(instance.get("polarity") == "NEG" for instance in instances) <= len(
        instances
    )
    for instance in instances if is_sound else ():
        name = instance.attrib["eiid"]
        if verdict := _factuality(instance, subordinated.get(name)):
            details[name]["factuality"] = verdict
    # The day of publication is outside the text, so links to it are left out.
    values = {time.get("tid"): time.get("value", "") for time in root.iterfind("TEXT//TIMEX3")}
    for link in root.iter("TLINK"):
        for event, time, labels in (
            ("eventInstanceID", "relatedToTime", _WITHIN),
            ("relatedToEventInstance", "timeID", _AROUND),
        ):
            value = re.sub("T.*|-WE", "", values.get(link.get(time), ""))
            if link.get("relType") in labels and event in link.attrib and parse_period(value):
                details[link.attrib[event]].setdefault("date", value)
    return details


def _factuality(instance: Element, subordinated: str | None) -> str | None:
    """Only for verbs: nothing marks a noun as planned."""
    tense = instance.get("tense")
    if instance.get("pos") != "VERB":
        return None
    if instance.get("polarity") == "NEG" or subordinated == "negated":
        return "negated"
    if tense == "FUTURE" or instance.get("modality", "none").lower() not in ("none", ""):
        return "possible"
    if tense in ("PAST", "PRESENT"):
        return None if subordinated else "actual"
    return subordinated
