import io
import sys
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import pyarrow.parquet as pq
import pytest

from grove.capture.documents import document, is_document, read_document
from grove.core.errors import UnreadableFile

SECRET = "ghp" + "_" + "Zq7" * 12
CLEAN_CSV = "item,price,fired,sold\nCafé mug,1200.5,2026-03-02,true\nBowl,8.25,2026-03-14,false\n"
CLEAN_ROWS = [
    {"item": "Café mug", "price": 1200.5, "fired": date(2026, 3, 2), "sold": True},
    {"item": "Bowl", "price": 8.25, "fired": date(2026, 3, 14), "sold": False},
]
CLEAN_PASSAGE = (
    "item: Café mug; price: 1200.5; fired: 2026-03-02; sold: true\n"
    "item: Bowl; price: 8.25; fired: 2026-03-14; sold: false"
)


class Ingested:
    def __init__(self, path, zone):
        chunks = list(read_document(path, zone))
        self.messages = [message for chunk in chunks for message in chunk.messages]
        self.doubts = [line.cause for chunk in chunks for line in chunk.broken]
        self.passages = [(message.locator, message.text) for message in self.messages]
        self.table_names = {table.name for chunk in chunks for table in chunk.tables}
        self.tables = [
            pq.read_table(io.BytesIO(t.content)) for chunk in chunks for t in chunk.tables
        ]


@pytest.fixture
def ingest(tmp_path):
    def ingest(name, content=None, zone=UTC):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Ingested(tmp_path / name, zone)

    return ingest


def pdf_of(*pages):
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for words in pages:
        stream = f"BT /F 12 Tf 20 100 Td ({words}) Tj ET"
        page = f"/Parent 2 0 R/MediaBox[0 0 600 200]/Resources{font}"
        objects.append(f"<</Type/Page{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def test_documents_are_known_by_their_extension():
    names = ("a.MD", "a.pdf", "a.tsv", "a.jsonl", "~$a.docx")

    assert [is_document(Path(name)) for name in names] == [True, True, True, False, False]


def test_markdown_is_located_by_its_headings(ingest):
    found = ingest("a.md", "Intro\n\n# Kiln\n```\n# code\n```\n\nGlaze\n---\nBlue.\n# Wheel\nSpin.")

    assert found.passages == [
        ("top", "Intro"),
        ("Kiln", "# Kiln\n```\n# code\n```"),
        ("Kiln > Glaze", "Glaze\n---\nBlue."),
        ("Wheel", "# Wheel\nSpin."),
    ]
    assert {(m.role, m.speaker, m.conversation) for m in found.messages} == {
        ("tool", "document", "document:a.md")
    }


def test_long_text_is_cut_between_paragraphs_and_loses_nothing(ingest):
    paragraphs = ["clay " * 150 + "end."] * 600
    found = ingest("a.txt", "\n\n".join(paragraphs))

    assert found.passages[:2] == [("line 1", paragraphs[0]), ("line 3", paragraphs[1])]
    assert len({m.id for m in found.messages}) == 600


def test_an_edit_adds_only_the_passage_that_changed(ingest):
    before = {m.id for m in ingest("a.md", "# A\none\n# B\ntwo").messages}
    after = ingest("a.md", "# New\nzero\n# A\none\n# B\ntwo").messages

    assert [m.text for m in after if m.id not in before] == ["# New\nzero"]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *(("Le café coûte 3 €.", name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        ("Обжиг в печи начинается завтра утром, не забудьте проверить температуру.", "cp1251"),
        ("明日の朝、窯の温度を確認してから焼成を始めます。", "cp932"),
    ],
)
def test_other_encodings_read_alike(ingest, words, encoding):
    assert ingest("a.txt", f"{words}\r\n".encode(encoding)).passages == [("line 1", words)]


def test_html_keeps_what_a_reader_sees(ingest):
    page = f"<script>x()</script><h1>Kiln</h1><p>max_heat &amp; {SECRET}<private>hush</private>"

    assert ingest("a.html", page).passages == [("Kiln", "# Kiln\n\nmax_heat & [REDACTED]")]


def test_a_pdf_is_located_by_page_and_a_private_span_may_cross_pages(ingest):
    found = ingest("a.pdf", pdf_of("Fire slowly.", "", "Cool <private>hush", "hush</private>down."))

    assert found.passages == [("page 1", "Fire slowly."), ("page 3", "Cool"), ("page 4", "down.")]


def test_a_docx_is_located_by_its_headings(ingest, tmp_path):
    heading = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Kiln</w:t></w:r></w:p>'
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body>{heading}<w:p><w:r><w:t>Fire slowly.</w:t></w:r></w:p></w:body></w:document>",
        )

    assert ingest("a.docx").passages == [("Kiln", "# Kiln\n\nFire slowly.")]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN_CSV,
        CLEAN_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "sep=|\n" + CLEAN_CSV.replace(",", "|"),
        CLEAN_CSV.replace(",", " , ").replace("\n", ",,\n,,,,\n").encode("cp1252"),
        "item;price;fired;sold\nCafé mug;1.200,5;02.03.2026;TRUE\nBowl;8,25;14.03.2026;FALSE",
        'item,price,fired,sold\nCafé mug,"1,200.5",3/2/2026,True\nBowl,8.25,3/14/2026,False',
        CLEAN_CSV.replace("2026-03-02", "2 Mar 2026").replace("2026-03-14", '"March 14, 2026"'),
        f"```csv\n{CLEAN_CSV}```\n".replace(" ", "\u00a0").replace("8.25", "８．２５"),
    ],
    ids=range(8),
)
def test_a_table_reads_alike_however_it_was_saved(ingest, saved):
    found = ingest("a.csv", saved)

    assert [text for _, text in found.passages] == [CLEAN_PASSAGE]
    assert ([table.to_pylist() for table in found.tables], found.doubts) == ([CLEAN_ROWS], [])


def test_titles_and_remarks_are_passages_and_not_rows(ingest):
    found = ingest("a.csv", f"Spring stock,,,\nCounted by,Ann\n\n{CLEAN_CSV}\nPrices in euros\n")

    assert found.tables[0].to_pylist() == CLEAN_ROWS
    assert found.passages == [
        ("row 1", "Spring stock"),
        ("row 2", "Counted by Ann"),
        ("row 8", "Prices in euros"),
        ("rows 5-6", CLEAN_PASSAGE),
    ]


def test_units_and_totals_are_passages_and_leave_the_numbers_summable(ingest):
    found = ingest("a.csv", "item,gain\n,EUR\nMug,(2)\nJug,3-\nPot,#REF!\nCup,9\nTotal,4\n")

    assert found.tables[0]["gain"].to_pylist() == [-2, -3, None, 9]
    assert found.passages[:2] == [("row 7", "Total 4"), ("row 2", "EUR")]


def test_dates_that_read_two_ways_stay_text_and_are_reported(ingest):
    found = ingest("a.csv", "item,fired\nMug,01/02/2026\nBowl,03/04/2026\n")

    assert found.tables[0]["fired"].to_pylist() == ["01/02/2026", "03/04/2026"]
    assert "Column 2" in found.doubts[0] and "YYYY-MM-DD" in found.doubts[0]


@pytest.mark.parametrize(
    ("saved", "value", "doubts"),
    [("a,b\n1.200,x", 1.2, 0), ("a;b\n1.200;0,5", 1200, 0), ("a;b\n1.200;x", "1.200", 1)],
)
def test_a_number_that_reads_two_ways_follows_its_table_or_is_reported(
    ingest, saved, value, doubts
):
    found = ingest("a.csv", saved)

    assert (found.tables[0]["a"].to_pylist(), len(found.doubts)) == ([value], doubts)


def test_columns_get_the_type_that_all_their_cells_fit(ingest):
    saved = "zip,count,at,mixed,mixed\n01234,7,2026-03-02 18:00,1,1e5\n98765,N/A,,two,2e3\n"
    (table,) = ingest("a.csv", saved, ZoneInfo("Asia/Tokyo")).tables

    assert table.to_pydict() == {
        "zip": ["01234", "98765"],
        "count": [7, None],
        "at": [datetime(2026, 3, 2, 9, tzinfo=UTC), None],
        "mixed": ["1", "two"],
        "mixed_5": ["1e5", "2e3"],
    }


def test_a_table_with_no_header_keeps_its_first_row(ingest):
    (table,) = ingest("a.csv", "Mug,3\nBowl,4\n").tables

    assert table.to_pydict() == {"column_1": ["Mug", "Bowl"], "column_2": [3, 4]}


def test_secrets_and_private_cells_reach_neither_passages_nor_parquet(ingest):
    saved = f"who,password,note\nAnn,hush,{SECRET}\nBo <private>,hush,hush\nhush</private>,,ok\n"
    found = ingest("a.csv", saved)

    assert found.tables[0].to_pydict() == {
        "who": ["Ann", "Bo", None],
        "password": ["[REDACTED]", None, None],
        "note": ["[REDACTED]", None, "ok"],
    }
    assert "hush" not in str(found.passages) and "Zq7" not in str(found.passages)


def test_each_sheet_is_a_table_that_its_conversation_can_find(ingest, tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.create_sheet("Stock"), book.create_sheet("Stock (old)")):
        for row in (["Spring stock"], [], CLEAN_ROWS[0], *(row.values() for row in CLEAN_ROWS)):
            sheet.append(list(row))
    book.save(tmp_path / "a b.xlsx")
    book.save(tmp_path / "a_b.xlsx")
    found, other = ingest("a b.xlsx"), ingest("a_b.xlsx")

    assert found.passages[1] == ("Stock rows 4-5", CLEAN_PASSAGE)
    assert [table.to_pylist() for table in found.tables] == [CLEAN_ROWS] * 2
    assert found.tables[0].schema.metadata[b"grove.conversation"] == b"document:a b.xlsx"
    assert len(found.table_names | other.table_names) == 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", bytes(range(256)), "binary"),
        ("a.pdf", "Not a PDF", "damaged"),
        ("a.pdf", pdf_of(""), "OCR"),
        ("a.docx", "Not a DOCX", "damaged"),
        ("a.xlsx", "Not an XLSX", "damaged"),
        ("a.csv", 'a,b\n1,"two\n3,4\n', "row 2 is never closed"),
        ("a.md", "x" * 2001, "larger than the limit"),
    ],
    ids=range(7),
)
def test_an_unreadable_document_is_refused_with_the_cause(
    ingest, monkeypatch, name, content, cause
):
    monkeypatch.setattr(document, "LARGEST_DOCUMENT", 2000)

    with pytest.raises(UnreadableFile, match=cause):
        ingest(name, content)


def test_a_missing_converter_names_the_install_command(ingest, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)

    with pytest.raises(UnreadableFile, match=r"pip install 'grove-memory\[documents\]'"):
        ingest("a.pdf", pdf_of("Fire slowly."))
