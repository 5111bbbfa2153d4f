"""HTML, DOCX, PDF and XLSX, through the libraries of the `documents` extra."""

import io
import threading
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from grove.capture.documents.passages import Refusal
from grove.capture.documents.text import decoded, tidy

LARGEST_UNPACKED = 500 * 2**20
MOST_CELLS = 5_000_000
TOO_MANY_CELLS = f"it has more than {MOST_CELLS:,} cells. Split it"

Row = tuple[int, list[Any]]

_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()


def html_as_markdown(data: bytes) -> str:
    from bs4.dammit import EncodingDetector

    return _markdown(decoded(data, EncodingDetector.find_declared_encoding(data, is_html=True)))


def docx_as_markdown(data: bytes) -> str:
    import mammoth  # type: ignore[import-untyped]

    with _converting("DOCX"):
        no_images = mammoth.images.img_element(lambda image: {})
        html = mammoth.convert_to_html(
            _office_file(data), convert_image=no_images, style_map="p.Title => h1:fresh"
        )
    return _markdown(html.value)


def pdf_pages(data: bytes) -> list[str]:
    import pypdfium2  # type: ignore[import-untyped]

    with _converting("PDF"), _PDFIUM_IS_NOT_THREAD_SAFE, pypdfium2.PdfDocument(data) as pdf:
        pages = []
        for page in pdf:
            with closing(page), closing(page.get_textpage()) as text:
                # PDFium marks a hyphen that ends a line with one of these.
                pages.append(
                    tidy(text.get_text_bounded()).replace("\x02", "").replace("\ufffe", "")
                )
    if not any(page.strip() for page in pages):
        raise Refusal("it has no text, so it is probably a scan. Run OCR on it first")
    return pages


def xlsx_sheets(data: bytes) -> dict[str, list[Row]]:
    import openpyxl

    sheets: dict[str, list[Row]] = {}
    cells = 0
    with _converting("XLSX"):
        book = openpyxl.load_workbook(_office_file(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state a size that is wrong.
            rows = sheets[sheet.title] = []
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if any(cell is not None for cell in row):
                    rows.append((number, list(row)))
                if (cells := cells + len(row)) > MOST_CELLS:
                    raise Refusal(TOO_MANY_CELLS)
    return sheets


def _markdown(html: str) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    with _converting("HTML"):
        page = BeautifulSoup(html, "html.parser")
        for unseen in page(["script", "style", "template", "svg", "title", "private"]):
            unseen.decompose()
        for image in page("img"):
            image.replace_with(str(image.get("alt", "")))
        converter = MarkdownConverter(
            heading_style="atx",
            escape_asterisks=False,
            escape_underscores=False,
            table_infer_header=True,
        )
        return tidy(converter.convert_soup(page))


def _office_file(data: bytes) -> io.BytesIO:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise Refusal(f"it unpacks to more than {LARGEST_UNPACKED // 2**20} MB. Split it")
    return io.BytesIO(data)


@contextmanager
def _converting(kind: str) -> Iterator[None]:
    """A converter can raise anything at a damaged file, and its message may quote the text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (Refusal, ImportError):
        raise
    except Exception as error:
        raise Refusal(
            f"it is damaged, protected by a password, or not {kind} ({type(error).__name__}). "
            "Open it and save a plain copy"
        ) from None
