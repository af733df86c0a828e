"""Each reader, on a few invented lines in its format."""

import json

import pytest
import spacy

from spacy_eventx import DataError, from_record
from spacy_eventx.corpora import READERS
from spacy_eventx.corpora.ecb import read_eventstoryline
from spacy_eventx.errors import DataWarning
from spacy_eventx.gold import Coverage

TOKENS = ["Rain", "fell", ".", "Crews", "pulled", "us", "out", "and", "said", "so"]
SENTENCE_NUMBERS = [0] * 3 + [1] * 7
CAT_XML = (
    "<Document>"
    + "".join(
        f'<token t_id="{i + 1}" sentence="{SENTENCE_NUMBERS[i]}">{word}</token>'
        for i, word in enumerate(TOKENS)
    )
    + """<Markables>
    <ACTION_OCCURRENCE><token_anchor t_id="2"/></ACTION_OCCURRENCE>
    <NEG_ACTION_OCCURRENCE><token_anchor t_id="5"/><token_anchor t_id="7"/></NEG_ACTION_OCCURRENCE>
    <ACTION_REPORTING><token_anchor t_id="9"/></ACTION_REPORTING>
    <HUMAN_PART_PER><token_anchor t_id="4"/></HUMAN_PART_PER>
    <ACTION_OCCURRENCE TAG_DESCRIPTOR="a cluster"/>
    </Markables></Document>"""
)
TIMEML = """<TimeML><DCT><TIMEX3 value="2001-02-03T04:05">then</TIMEX3></DCT>
<TEXT>They <EVENT eid="e1">bought</EVENT>/<EVENT eid="e2">sold</EVENT> it <TIMEX3>today</TIMEX3>
and <EVENT eid="e3">left</EVENT>.</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei3"/><MAKEINSTANCE eventID="e2" eiid="ei1"/>
<MAKEINSTANCE eventID="e3" eiid="ei2"/></TimeML>"""


@pytest.fixture
def read(blank, tmp_path):
    """Write the files, and read the first of them, or else the whole folder."""

    def read(name, files, folder=False, nlp=blank):
        for file, content in files.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(content, encoding="utf-8")
        [(_, record)] = READERS[name](tmp_path if folder else tmp_path / next(iter(files)))
        return from_record(nlp, record)

    return read


def triggers(doc):
    return [event.trigger.text for event in doc._.events]


def links(doc):
    return [
        (link.source.trigger.text, link.label, link.target.trigger.text, link.directed)
        for link in doc._.event_relations
    ]


def labelled(doc, layer):
    return [token.text for token in doc if Coverage.of(doc).covers(layer, token.idx)]


def test_maven(read):
    document = {
        "id": "d",
        "content": [{"tokens": TOKENS[:3]}, {"tokens": TOKENS[3:]}],
        "events": [{"type": "Rescuing", "mention": [{"sent_id": 1, "offset": [1, 2]}]}],
        "negative_triggers": [{"sent_id": 0, "offset": [0, 1]}],
    }
    doc = read("maven", {"a.jsonl": json.dumps(document)})
    assert [repr(event) for event in doc._.events] == ["Event('pulled', 'Rescuing')"]
    assert (labelled(doc, "types"), labelled(doc, "triggers")) == (TOKENS, [])
    document["events"][0]["mention"][0]["sent_id"] = 0
    document["events"][0]["mention"][0]["offset"] = [2, 5]
    with pytest.raises(DataError, match="line 1: tokens 2-5 are not among the 3"):
        read("maven", {"a.jsonl": json.dumps(document)})


def test_maven_causal(read):
    document = {
        "id": "d",
        "tokens": TOKENS,
        "sentence": SENTENCE_NUMBERS,
        "events": [[4, 5], [1]],
        "causal": [[[4, 5], [1]]],
    }
    doc = read("maven-causal", {"a.json": json.dumps([document])})
    assert links(doc) == [("fell", "CAUSES", "pulled us", False)]


@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
def test_qanom(read, separator):
    rows = [
        "qasrl_id,Sentence,target_idx,is_verbal",
        ",,,",
        *["s,The sale of a building,1,True"] * 2,
    ]
    doc = read(
        "qanom",
        {"a.csv": "\n".join([*rows, "s,The sale of a building,4,FALSE"]).replace(",", separator)},
    )
    assert (triggers(doc), labelled(doc, "triggers")) == (["sale"], ["sale", "building"])


def test_meci(read):
    rows = [
        "Text\tRain fell .\tFloods came .",
        "Event\tT0\tfell\tEVENT\t5",
        "Event\tT1\tFlood\tEVENT\t12",
        "Relation\tT1\tT0\tEffectCause\ttrue\tFlood\tfell",
        "Relation\tT0\tT1\tCauseEffect\ttrue\tfell\tFlood",
    ]
    doc = read("meci", {"a.ann.tsvx": "\r\n".join(rows)})
    assert links(doc) == [("fell", "CAUSES", "Floods", True)]


def test_timeml(read):
    doc = read("timeml", {"a.tml": TIMEML})
    assert (triggers(doc), doc._.reference_date) == (["bought", "sold", "left"], "2001-02-03")
    assert doc.text.endswith("it today\nand left.")


def test_matres_goes_by_instance_ids(read):
    rows = ["a\tleft\tbought\t2\t3\tAFTER", "a\tbought\tsold\t3\t1\tVAGUE", "a\tx\ty\t0\t1\tEQUAL"]
    with pytest.warns(DataWarning, match="line 3: left out"):
        doc = read("matres", {"matres/a.txt": "\n".join(rows), "tempeval3/x/a.tml": TIMEML})
    assert links(doc) == [("bought", "BEFORE", "left", True)]
    assert len(Coverage.of(doc).pairs["temporal"]) == 2


def test_ecbplus(read):
    listing = "Topic,File,Sentence Number\r\n1,2ecb,0\r\n"
    files = {"ECBplus_coreference_sentences.csv": listing, "ECB+/1/1_2ecb.xml": CAT_XML}
    doc = read("ecbplus", files, folder=True)
    assert (triggers(doc), labelled(doc, "triggers")) == (["fell", "pulled", "said"], TOKENS[:3])


def test_ecbplus_coreference(read):
    chain = '<Relations><CROSS_DOC_COREF><source m_id="7"/><source m_id="8"/><target m_id="9"/>'
    xml = CAT_XML.replace("<ACTION_OCCURRENCE>", '<ACTION_OCCURRENCE m_id="7">')
    xml = xml.replace("<ACTION_REPORTING>", '<ACTION_REPORTING m_id="8">')
    xml = xml.replace("</Document>", chain + "</CROSS_DOC_COREF></Relations></Document>")
    files = {"1/1_2ecb.xml": xml, "ECBplus_coreference_sentences.csv": "1,2ecb,1"}
    assert links(read("ecbplus", files, folder=True)) == [("fell", "SAME", "said", True)]


@pytest.mark.parametrize(
    ("polarity", "values"), [("POS", ["negated", "actual", "possible"]), ("NEG", [None] * 3)]
)
def test_timeml_factuality_and_dates(read, polarity, values):
    xml = TIMEML.replace("<TIMEX3>", '<TIMEX3 tid="t1" value="2001-02-03TMO">')
    for instance, tense, own in (
        ("3", "PAST", "NEG"),
        ("1", "PAST", polarity),
        ("2", "FUTURE", polarity),
    ):
        xml = xml.replace(
            f'"ei{instance}"', f'"ei{instance}" pos="VERB" tense="{tense}" polarity="{own}"'
        )
    link = '<TLINK relType="IS_INCLUDED" eventInstanceID="ei1" relatedToTime="t1"/></TimeML>'
    events = read("timeml", {"a.tml": xml.replace("</TimeML>", link)})._.events
    assert [event.factuality for event in events] == values
    assert [event.date for event in events] == [None, "2001-02-03", None]


@pytest.mark.parametrize("spell", [str, str.upper], ids=["as published", "from a spreadsheet"])
def test_uds(read, spell):
    tree = [
        ("never", 2, "advmod"),
        ("fell", 0, "root"),
        ("rose", 2, "conj"),
        ("sank", 2, "conj"),
        ("ran", 2, "conj"),
    ]
    rows = (
        f"{n}\t{w}\t{w}\t_\t_\t_\t{head}\t{kind}\t_\t_\n"
        for n, (w, head, kind) in enumerate(tree, 1)
    )
    answers = [(2, "false"), (3, "false"), (4, "true"), (5, "true"), (5, "false")]
    files = {
        "ewt/lists/files.dev": "a.conllu\n",
        "ewt/sources/a.conllu": "# sent_id = s\n" + "".join(rows) + "\n",
        "uds/it-happened_07092017.tsv": "Sentence.ID\tPred.Token\tHappened\tKeep\n"
        + "".join(f"x\t{token}\t" + spell(f"{answer}\tTrue\n") for token, answer in answers),
        "uds/ewt-join.tsv": "Sentence.ID\tToken\tsent_id\ttoken_id\n"
        + "".join(f"x\t{token}\ts\t{token}\n" for token in range(2, 6)),
    }
    found = [(event.trigger.text, event.factuality) for event in read("uds", files)._.events]
    assert found == [("fell", "negated"), ("rose", "possible"), ("sank", "actual")]
    with pytest.raises(DataError, match=r"uds: 'Sentence\.ID' is missing"):
        read("uds", files | {"uds/ewt-join.tsv": files["uds/ewt-join.tsv"].replace("\t", ";")})


def test_eventstoryline(read, tmp_path):
    files = {
        "annotated_data/v0.9/1/1_2ecbplus.xml.xml": CAT_XML,
        "evaluation_format/full_corpus/v0.9/event_mentions_extended/1/1_2ecbplus.tab": (
            "5_7\t2\tFALLING_ACTION\n5_7\t9\tnull\n"
        ),
    }
    doc = read("eventstoryline", files, folder=True)
    assert links(doc) == [("fell", "CAUSES", "pulled", True), ("pulled", "CAUSES", "said", False)]
    [(_, record)] = read_eventstoryline(tmp_path, benchmark_pairs=True)
    assert record.pairs == {"causal": []}


def test_propbank(read):
    rows = [
        ("Ann", "NNP", "-", "*", "(ARG0*)"),
        ("has", "VBZ", "have.01", "(V*)", "*"),
        ("sold", "VBN", "sell.01", "*", "(V*)"),
        ("cars", "NNS", "-", "*", "(ARG1*)"),
        ("to", "IN", "-", "*", "(ARG2*"),
        ("Bo", "NNP", "-", "*", "*)"),
        ("too", "RB", "-", "*", "(ARGM-ADV*)"),
    ]
    release = "UD_English-EWT/not-to-release"
    files = {
        f"{release}/file-lists/files.dev": "blog/a.xml.conllu\n",
        f"{release}/sources/blog/a.xml.conllu": "".join(
            f"{i}\t{row[0]}\n" for i, row in enumerate(rows, start=1)
        ),
        "propbank-release/data/google/ewt/blog/00/a.xml.gold_skel": "".join(
            f"a 0 0 [WORD] {tag} * - {' '.join(rest)}\n" for _, tag, *rest in rows
        ),
        "propbank-frames/frames/sell.xml": (
            '<roleset id="sell.01"><role descr="buyer" f="GOL" n="2"/></roleset>'
        ),
    }
    doc = read("propbank", files)
    assert (
        repr(*doc._.events) == "Event('sold', '', agent='Ann', patient='cars', recipient='to Bo')"
    )
    assert "cars" not in labelled(doc, "triggers")


def test_dense_links_go_by_event_ids(read):
    rows = ["a\te1\te3\tii", "a\te1\te2\tv", "a\te1\tt0\tb"]
    doc = read("tddiscourse", {"tdd/man/a.tsv": "\n".join(rows), "tempeval3/a.tml": TIMEML})
    assert links(doc) == [("left", "INCLUDES", "bought", True)]
    assert len(Coverage.of(doc).pairs["temporal"]) == 2


def test_causal_timebank(read):
    xml = """<Document><token id="1" sentence="0">Floods</token>
    <token id="2" sentence="0">followed</token><token id="3" sentence="0">rain</token>
    <Markables><EVENT id="7"><token_anchor id="1"/></EVENT>
    <EVENT id="8"><token_anchor id="3"/></EVENT></Markables>
    <Relations><CLINK><source id="8"/><target id="7"/></CLINK></Relations></Document>"""
    assert links(read("causal-timebank", {"a.xml": xml})) == [("rain", "CAUSES", "Floods", True)]


@pytest.mark.parametrize(("name", "complete"), [("oneie", TOKENS), ("geneva", [])])
def test_oneie(read, name, complete):
    event = {"event_type": "Rescue", "trigger": {"start": 4, "end": 5}}
    window = {
        "wnd_id": "w",
        "tokens": TOKENS,
        "sentence_starts": [0, 3],
        "entity_mentions": [{"id": "m", "start": 3, "end": 4}],
        "event_mentions": [event | {"arguments": [{"entity_id": "m", "role": "Agent"}]}],
    }
    doc = read(name, {"a.json": json.dumps(window)})
    assert repr(*doc._.events) == "Event('pulled', 'Rescue', Agent='Crews')"
    assert ([len(sentence) for sentence in doc.sents], labelled(doc, "types")) == ([3, 7], complete)


def test_fewfc(read):
    event = {"type": "buy", "trigger": {"span": [3, 5]}, "args": {"sub": [{"span": [0, 3]}]}}
    row = {"id": "a", "content": "甲厂 收购乙厂", "events": [event]}
    doc = read("fewfc", {"a.json": json.dumps(row)}, nlp=spacy.blank("zh"))
    assert repr(*doc._.events) == "Event('收购', 'buy', sub='甲厂')"


def test_duee_fin_takes_the_closest_occurrences(read):
    roles = {"buyer": "甲厂", "target": "乙厂", "环节": "收购", "price": "十元"}
    arguments = [{"role": role, "argument": words} for role, words in roles.items()]
    event = {"trigger": "收购", "event_type": "buy", "arguments": arguments}
    row = {"id": "a", "title": "收购消息", "text": "甲厂收购乙厂", "event_list": [event]}
    with pytest.warns(DataWarning, match="left out 2 arguments"):
        doc = read("duee-fin", {"a.json": json.dumps(row)}, nlp=spacy.blank("zh"))
    assert repr(*doc._.events) == "Event('收购', 'buy', buyer='甲厂', target='乙厂')"
    assert doc._.events[0].trigger.start_char == 7


@pytest.mark.parametrize("name", sorted(READERS))
def test_another_format_is_refused_with_its_place(read, tmp_path, name):
    with pytest.raises(DataError) as error:
        read(name, {"w/x/y/wrong.txt": "These are\njust some words.\n"})
    assert str(tmp_path) in str(error.value)
