"""One document with every kind of block, in each medium."""

import io

import pytest
from playwright.sync_api import expect

from mlaudit._output.document import Changes, Document, Facts, Items, Line, Note, Section, table_of
from mlaudit._output.markdown import as_markdown, markdown_text
from mlaudit._output.page.rendering import as_page
from mlaudit._output.spreadsheet import as_csv
from mlaudit._output.terminal import Terminal

TEXT = "=<img src=x>|[a](b)\x1b"
TABLE = table_of([TEXT, "empty"], [[TEXT, ""]], title=TEXT, note=TEXT)
BLOCKS = [
    Line(TEXT, (TEXT, "bold")),
    Note(TEXT),
    Items([Line(TEXT)]),
    Facts([(TEXT, TEXT, TEXT)]),
    Changes("setting", [(TEXT, TEXT, TEXT)]),
    TABLE,
]
SECTION = Section(TEXT, BLOCKS, note=TEXT, detail=TEXT, headline=TEXT, anchor=TEXT)
DOCUMENT = Document([SECTION], warnings=[TEXT], verdict=Line(("FAIL", "bold red"), TEXT), small_print=TEXT)
PLACES = 21  # in which it has the text


@pytest.mark.parametrize("colour", ["", "1"])
def test_in_the_terminal(colour, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", colour)
    stream = io.StringIO()
    Terminal(stream).show(DOCUMENT)
    assert stream.getvalue().count("=<img src=x>|[a](b)\\x1b") == PLACES
    assert "empty" not in stream.getvalue()


def test_as_markdown():
    text = as_markdown(DOCUMENT)
    assert text.startswith("**FAIL**")
    assert text.count(r"=&lt;img src=x&gt;\|\[a\](b)\\x1b") == PLACES


def test_as_csv():
    assert as_csv(TABLE) == "'=<img src=x>|[a](b)\\x1b\n" * 2


def test_as_a_page(visit, tmp_path):
    file = tmp_path / "page.html"
    file.write_text(as_page(DOCUMENT, title=TEXT, heading="All blocks"), encoding="utf-8")
    page = visit(file)
    assert page.locator("body").inner_text().count("=<img src=x>|[a](b)\\x1b") == PLACES
    expect(page.locator("img")).to_have_count(0)


def test_markdown_calls_nobody_and_keeps_the_name_of_a_metric():
    assert markdown_text("@teacher, recall@10") == "@&#8288;teacher, recall@10"
