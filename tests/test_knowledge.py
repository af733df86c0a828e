import gzip
import json
from math import log

import pytest

from spacy_eventx import DataError, from_record
from spacy_eventx.knowledge import sources
from spacy_eventx.knowledge.lexicon import Lexicon, entries_of
from spacy_eventx.knowledge.table import Edge, KnowledgeTable
from spacy_eventx.knowledge.topic_words import TopicWords
from spacy_eventx.words import Words

from .helpers import CORPUS, run

ASSERTIONS = "".join(
    f"/a/x\t/r/{relation}\t/c/{start}\t/c/{end}\t{json.dumps({'weight': weight})}\n"
    for start, relation, end, weight in [
        ("en/kill/v/wn/contact", "Causes", "en/grief", 1.0),
        ("en/kill", "Causes", "en/sudden_death/n", 3.0),
        ("en/kill", "HasSubevent", "en/struggle", 1.0),
        ("en/kill", "RelatedTo", "en/knife", 9.0),
        ("en/kill", "IsA", "fr/crime", 9.0),
        ("en/shoot", "IsA", "en/attack", 1.0),
    ]
)


def build(tmp_path, *options):
    output = tmp_path / "table.json.gz"
    result = run("build-knowledge", output, *options)
    assert result.exit_code == 0, result.output
    return KnowledgeTable.read(output)


def test_tf_idf_by_hand(blank):
    texts = ["Storms hit the town.", "A storm flooded it.", "The storm ended.", "Prices rose."]
    topics = TopicWords(2, "document")
    idf = topics.fit(Words(blank(text)) for text in texts)
    assert (idf["storm"], idf["flood"], idf[""]) == (log(4 / 4), log(4 / 2), log(4 / 1))
    assert "the" not in idf
    words = Words(blank("The storm brought floods. Flooding hit, and a flood rose."))
    # flood: 3 log 2. brought, which is unseen: log 4. hit and rose: log 2. storm: 0.
    assert [words.texts[w] for w in topics.finder(idf)(words, range(2))] == ["floods", "brought"]
    in_sentence = TopicWords(1, "sentence").finder(idf)(words, words.sentences[0])
    assert [words.texts[word] for word in in_sentence] == ["brought"]


def test_the_lexicon_leaves_out_what_only_the_text_at_hand_taught(blank):
    golds = [from_record(blank, gold) for gold in (*CORPUS, CORPUS[0])]
    lexicon = Lexicon.build(golds, {"arguments": ["THE MILL"]})
    words = Words(golds[0])

    def found(*own):
        places = lexicon.find(words, range(len(words)), *own).values()
        return [words.span(at.start, at.stop).text for own in places for at in own]

    assert {"hit", "laid off", "A storm", "town"} < set(found())
    assert found(entries_of(golds[0])) == ["hit", "The mill"]


def test_the_bundled_table_finds_the_lemmas_of_inflected_triggers():
    table = KnowledgeTable.read()
    triggers = ["killed", "shot", "Earthquakes", "laid off", "rose", "was", "xyzzy"]
    lemmas = ["kill", "shoot", "earthquake", "lay off", "rise", "be", None]
    assert list(map(table.lemma, triggers)) == lemmas
    assert max(map(len, table.statements.values())) == 5


def test_a_table_from_the_assertions_file(tmp_path):
    path = tmp_path / "assertions.csv.gz"
    path.write_bytes(gzip.compress(ASSERTIONS.replace("\n", "\r\n").encode("utf-8-sig")))
    table = build(tmp_path, "--assertions", path)
    assert (
        table.describe("killed") == "kill causes sudden death, has subevent struggle, causes grief"
    )
    assert table.describe("shot") == "shoot is a attack"


def test_a_real_conceptnet_lite_database_gives_the_same_table(tmp_path):
    from conceptnet_lite.db import load_dump_to_db

    dump, database = tmp_path / "assertions.csv", tmp_path / "conceptnet.db"
    dump.write_text(ASSERTIONS)
    load_dump_to_db(dump, database, edge_count=6, delete_dump=False)
    assert build(tmp_path, "--database", database) == build(tmp_path, "--assertions", dump)


def test_a_missing_database_is_neither_made_nor_downloaded(tmp_path):
    with pytest.raises(DataError, match="not a conceptnet-lite database"):
        list(sources.read_conceptnet_lite(tmp_path / "missing.db"))
    assert not list(tmp_path.iterdir())


def test_edges_from_wordnet(tmp_path):
    files = {
        "data.verb": "  licence\n01 35 v 02 kill 0 slay 0 001 > 02 v 0000 01 + 08 00 | gloss\n"
        "02 30 v 01 pass_away 0 000 01 + 01 00 | gloss\n",
        "index.verb": "slay v 1 1 > 1 0 01\n",
        "data.noun": "03 11 n 01 quake 0 001 @ 04 n 0000 | gloss\n04 06 n 01 shock 0 000 | gloss\n",
        "index.noun": "quake n 1 1 @ 1 0 03\nshock n 1 0 1 0 04\n",
        "verb.exc": "slew slay\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert list(sources.read_wordnet(tmp_path)) == [
        Edge("slay", "Causes", "pass away", 1.5),
        Edge("quake", "IsA", "shock", 1.5),
    ]
    assert build(tmp_path, "--wordnet", tmp_path).describe("slew") == "slay causes pass away"
    (tmp_path / "data.verb").write_text(files["data.verb"][:30])
    with pytest.raises(DataError, match=r"data\.verb and index\.verb are not whole"):
        list(sources.read_wordnet(tmp_path))
    (tmp_path / "verb.exc").write_text("slew,slay\n")
    with pytest.raises(DataError, match="slew,slay has no lemma"):
        sources.read_irregular_verbs(tmp_path)


def test_bad_files_are_named(tmp_path):
    path = tmp_path / "assertions.csv"
    path.write_text(ASSERTIONS + "a,b,c\n")
    with pytest.raises(DataError, match="line 7: not five"):
        list(sources.read_assertions(path))
    with pytest.raises(DataError, match="not a whole table"):
        KnowledgeTable.read(path)
