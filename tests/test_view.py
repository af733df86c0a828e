import shutil

import networkx as nx
import pytest

from spacy_eventx import from_record, render, to_networkx, write_graphml

from .helpers import CORPUS, record, run, write_jsonl

MARKUP = "</script><img src=x onerror=window.injected=1><script>window.injected=1</script>"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if chromium is None:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page. Afterwards, it must have made no request, error or injected call."""
    page, seen = browser.new_page(), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("console", lambda message: seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(str(error)))

    def show(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    assert set(seen) == {(tmp_path / "page.html").as_uri()}
    assert page.evaluate("window.injected") is None
    page.close()


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_choosing_and_filtering(show, blank):
    text = f"\U0001f30a {MARKUP} A storm hit. The mill closed."
    events = [("hit", MARKUP, {MARKUP: "A storm"}), ("closed", "Closing", {"agent": "The mill"})]
    first = record(text, events, [(0, "CAUSES", 1), (0, "BEFORE", 1)], id=MARKUP)
    first["events"][1] |= {"factuality": "possible", "score": 0.5, "date": "2024-W10"}
    page = show(render(from_record(blank, own) for own in (first, CORPUS[1])))
    assert texts(page, "#text") == [text]

    page.click("#graph .node:has-text('closed')")
    for panel in ("#text", "#timeline", "#table"):
        assert texts(page, f"{panel} .event.selected") == ["closed"]
    assert texts(page, "#text .argument") == ["The mill"]
    assert texts(page, "#evidence blockquote") == ["The mill closed."]
    assert texts(page, "#evidence .event") == ["hit"]

    page.click("#table .event:has-text('rose')")
    assert texts(page, "#text") == [CORPUS[1]["text"]]
    assert texts(page, "#timeline .event") == ["hit", "rose", "sang"]

    page.select_option("#factuality", "possible")
    assert texts(page, "#table .event") == texts(page, "#text .event") == ["closed"]
    page.select_option("#factuality", "")
    page.fill("#score", "0.6")
    assert texts(page, "#count") == ["4 of 5 events in 2 documents"]
    page.select_option("#type", "Closing")
    assert texts(page, "#table .event") == []


def test_a_thousand_documents_draw_one_page_of_rows(show, blank):
    page = show(render(from_record(blank, CORPUS[1]) for _ in range(1000)))
    page.click("#table-pages button[aria-label='Next page']")
    assert page.locator("#table tbody tr").count() == 100
    page.click("#table tbody tr")
    assert page.evaluate("document.getElementById('document').selectedIndex") == 33


def test_the_page_shows_in_a_notebooks_frame(show, blank):
    page = show(render(from_record(blank, CORPUS[0]))._repr_html_())
    assert page.frame_locator("iframe").locator("#count").inner_text() == "2 events in 1 document"


def test_a_folder_gives_the_page_of_its_texts(model, tmp_path):
    path = write_jsonl(tmp_path / "in.jsonl", [{"text": gold["text"]} for gold in CORPUS])
    run("extract", path, *model, "-o", tmp_path / "out")
    assert run("view", path, *model, "-o", tmp_path / "texts.html").exit_code == 0
    assert run("view", tmp_path / "out", "-o", tmp_path / "folder.html").exit_code == 0
    assert (tmp_path / "texts.html").read_bytes() == (tmp_path / "folder.html").read_bytes()
    result = run("view", tmp_path / "out", "--limit", 1, "-o", tmp_path / "graph.graphml")
    assert "only the first 1 documents" in result.stderr
    assert len(nx.read_graphml(tmp_path / "graph.graphml")) == 2


def test_the_graph_as_networkx_and_graphml(blank, tmp_path):
    doc = from_record(blank, CORPUS[0] | {"id": "a\x00<b>"})
    edges = to_networkx(doc).edges(data="label")
    assert sorted(label for *_, label in edges) == ["BEFORE", "CAUSES"]
    write_graphml(doc, tmp_path / "graph.graphml")
    assert nx.read_graphml(tmp_path / "graph.graphml").nodes["a <b>:1"]["agent"] == "The mill"
