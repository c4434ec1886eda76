"""Searching, reading and totalling a folder of documents, through the graph."""

import json
import subprocess
import sys
from datetime import date

import pytest

from agent.tools.search import folder
from tests.support import office
from tests.support.asking import ask, results
from tests.support.provider import call

ROWS = [
    ("Café", "2026-01-05", "1234.50"),
    ("Müller", "2026-02-20", "-34.25"),
    ("Café", "2026-03-01", "800"),
]
CLEAN = "Name,Day,Amount\n" + "".join(f"{','.join(row)}\n" for row in ROWS)
GERMAN = "Name;Day;Amount\r\nCafé;05.01.2026;1.234,50 €\r\nMüller;20.02.2026;-34,25 €\r\nCafé;01.03.2026;800,00 €\r\n"  # noqa: E501
AMERICAN = (
    'Name,Day,Amount\nCafé,1/5/2026,"$1,234.50"\nMüller,2/20/2026,($34.25)\nCafé,3/1/2026,$800\n'
)
BY_NAME = "SELECT Name, sum(Amount) AS s FROM data WHERE Day < '2026-03-01' GROUP BY 1 ORDER BY 1"


@pytest.fixture
def use(provider):
    def run(tool, request="Go.", **args):
        provider.script(call(tool, **args), "Done.")
        return results(ask(request))[0]

    return run


def test_each_format_is_found_with_its_place(use, documents):
    office.write_pdf(documents / "lease.pdf", "Nothing here.", "The deposit is 9,400 euros.")
    office.write_word(documents / "menu.DOCX", "Menu", "Soup of the day is borscht.")
    office.write_sheets(documents / "stock.xlsx", Empty=[], Bolts=[["Size", "Count"], ["M8", 70]])
    office.write_slides(documents / "pitch.pptx", "Welcome", "Roadmap for autumn")
    (documents / "page.html").write_bytes("<script>no()</script><p>Crème brûlée".encode("cp1252"))
    (documents / "old.txt").write_text("海湾鱼市早上七点开市。", "gbk")
    (documents / "wide.txt").write_text("The walrus sleeps.", "utf-16")
    for query, shown in {
        "deposit": "9,400 euros. (source: lease.pdf, page 2)",
        "soup": "Menu: Soup of the day is borscht. (source: menu.DOCX)",
        "bolts": "(source: stock.xlsx, sheet Bolts):\n  | Size | Count\n  | M8 | 70",
        "roadmap": "(source: pitch.pptx, slide 2)",
        "crème": "page: Crème brûlée (source: page.html)",
        "鱼市": "七点",
        "walrus": "The walrus sleeps.",
    }.items():
        assert shown in use("network_search", query=query)


def test_a_file_that_cannot_be_read_is_named_and_stops_nothing(use, documents):
    (documents / "broken.pdf").write_text("junk")
    (documents / "photo.png").write_bytes(b"\x89PNG")
    (documents / "gone.txt").symlink_to(documents / "nowhere")
    with (documents / "huge.txt").open("wb") as file:
        file.truncate(60_000_000)
    found = use("network_search", query="Orsa")
    listed = subprocess.check_output([sys.executable, "-m", "agent.cli", "models"], text=True)
    for name in ("broken.pdf", "photo.png", "gone.txt", "huge.txt"):
        assert "412" in found and name in found and f"skipped {name}" in listed


def test_a_linked_folder_is_searched_and_a_circle_is_not_followed(use, documents, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/key.txt").write_text("The key is under the heron.")
    (tmp_path / "secret.txt").write_text("The heron is a secret.")
    (documents / "link").symlink_to(tmp_path / "shared")
    (documents / "up").symlink_to(tmp_path)
    assert (
        use("network_search", query="heron")
        == "key: The key is under the heron. (source: link/key.txt)"
    )


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_hit_deep_in_a_table_has_its_header_and_rows(use, documents, separator):
    rows = ["Stock list", "", "Part,Count", *(f"part{n},{n * 3}" for n in range(400))]
    (documents / "parts.csv").write_text("\n".join(rows).replace(",", separator))
    lines = use("network_search", query="part250").splitlines()
    assert lines[1] == "  | Part | Count" and "  | part250 | 750" in lines


def test_only_a_changed_file_is_read_again_and_a_deleted_one_leaves_no_text(
    use, documents, data_dir, monkeypatch
):
    use("network_search", query="Orsa")
    read, original = [], folder.read_file
    monkeypatch.setattr(folder, "read_file", lambda f: read.append(f.source) or original(f))
    (documents / "tunnel.txt").write_text("The Kvarn tunnel is closed.")
    assert "closed" in use("network_search", query="Kvarn") and read == ["tunnel.txt"]
    for file in documents.iterdir():
        file.unlink()
    assert "empty" in use("network_search", query="Orsa")
    kept = b"".join(path.read_bytes() for path in data_dir.glob("indexes/*/*")).lower()
    assert kept and b"orsa" not in kept and b"kvarn" not in kept


def test_a_long_document_comes_in_parts_that_fit(use, documents, monkeypatch):
    monkeypatch.setenv("ANYREACT_CONTEXT_TOKENS", "4096")
    office.write_pdf(documents / "Long Report.pdf", *(f"Fact {n}. " * 150 for n in range(1, 7)))
    first = use("read_document", source="long report")
    assert first.startswith("[page 1]\nFact 1.") and first.endswith("part 1 of 3.]")
    assert "Fact 6." in use("read_document", source="Long Report.pdf", part=3)
    assert use("read_document", source="Long Report.pdf, page 4").startswith("[page 4]\nFact 4.")
    assert "has 3 parts" in use("read_document", source="Long Report.pdf", part=4)


def test_nothing_outside_the_folder_is_read(use, documents, tmp_path):
    (tmp_path / "secret.txt").write_text("hunter2")
    (documents / ".env").write_text("hunter2")
    outside = str(tmp_path / "secret.txt")
    for source in ("../secret.txt", outside, f"file://{outside}", ".env"):
        for tool in ("read_document", "query_table", "document_summarizer"):
            said = use(tool, f"Read {source}", source=source)
            assert said.startswith("Error") and "hunter2" not in said
    (documents / "t.csv").write_text(CLEAN)
    for sql in (f"FROM read_text('{outside}')", f"COPY data TO '{outside}'", f"FROM '{outside}'"):
        assert use("query_table", source="t.csv", sql=sql).startswith("Error")
    assert (tmp_path / "secret.txt").read_text() == "hunter2"


def test_the_summariser_takes_a_source(provider):
    provider.script(call("document_summarizer", source="bridge.md"), "A long bridge.", "Done.")
    assert results(ask("Go.")) == ["A long bridge."] and "412 metres" in provider.said(1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", CLEAN.encode()),
        ("t.csv", GERMAN.encode("cp1252")),
        ("t.CSV", f"sep=;\r\n{GERMAN}".encode("utf-8-sig")),
        ("t.csv", AMERICAN.encode()),
        ("t.csv", f"```csv\n{CLEAN}```\n".encode()),
        ("t.txt", CLEAN.replace(",", "\t").encode("utf-16")),
        ("t.csv", f"Report,,\n,,\n{CLEAN},,\nTotal,,2000.25\n".encode()),
        ("t.csv", CLEAN.replace("Müller", "Name,Day,Amount\nMüller").replace(",", " | ").encode()),
        ("t.xlsx", None),
        ("t.docx", None),
    ],
)
def test_a_table_totals_the_same_however_it_was_saved(use, documents, name, content):
    header = ("Name", "Day", "Amount")
    if name.endswith("xlsx"):
        rows = [(who, date.fromisoformat(day), float(amount)) for who, day, amount in ROWS]
        office.write_sheets(documents / name, Q1=[["Report"], [], header, *rows])
    elif name.endswith("docx"):
        office.write_word(documents / name, "Report", "Below.", [header, *ROWS])
    else:
        (documents / name).write_bytes(content)
    outline = use("query_table", source=name)
    assert "The total of Amount over all rows is 2000.25." in outline
    assert f", {len(ROWS)} rows:" in outline
    lines = use("query_table", source=name, sql=BY_NAME).splitlines()
    assert lines[:3] == ["Name | s", "Café | 1234.50", "Müller | -34.25"]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["1.234", "2.500"], "unclear what number '1.234'"),
        (["$5", "€3"], "different units"),
        (["5", "6", "about 7"], "unclear what number 'about 7'"),
        (["1/2/2026", "3/4/2026"], "unclear what date"),
    ],
)
def test_what_is_ambiguous_is_named_and_not_totalled(use, documents, cells, said):
    (documents / "t.csv").write_text("Who;Sum\n" + "\n".join(f"a;{cell}" for cell in cells))
    for args in ({}, {"sql": "SELECT sum(Sum) FROM data"}):
        shown = use("query_table", source="t.csv", **args)
        assert said in shown and "total of" not in shown


def test_a_sum_of_cents_is_exact(use, documents):
    (documents / "t.csv").write_text("Amount\n" + "0.10\n" * 10_000 + "90071992547409.93\n")
    assert "is 90071992548409.93." in use("query_table", source="t.csv")


def test_a_new_process_reads_no_file_again(provider, documents, data_dir):
    def search():
        provider.script(call("network_search", query="Orsa bridge"), "Found.")
        command = [sys.executable, "-m", "agent.cli", "run", "Go.", "--json"]
        assert "412" in json.loads(subprocess.check_output(command))["calls"][0]["result"]
        return [path.stat().st_mtime_ns for path in data_dir.glob("indexes/*/*.sqlite")]

    assert search() == search() != []
