"""What python-calamine does not tell of a sheet, read from the XML of an xlsx or ods file."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.markup import Cell, Markup

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element
    from zipfile import ZipFile

_TAG = rb"<(?:\w+:)?"
_CELL = re.compile(
    _TAG + rb'c\b(?=[^>]*\br="(?P<column>[A-Z]+)(?P<row>\d+)")'
    rb"(?P<attributes>[^>]*)(?<!/)>(?P<content>.*?)</(?:\w+:)?c>",
    re.DOTALL,
)
_HIDDEN = rb'\b[^>]*\bhidden="(?:1|true)"[^>]*>'
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_WIDEST = 16_384
"""The most columns that a sheet can have."""
_END_BYTES = 4096
_LARGE_AREA = 1_000_000
_SPARSE = 20
"""A sheet with this many places for each cell is searched for strays."""
_FAR_ROWS = 1000
_FAR_COLUMNS = 100
_MOST_STRAYS = 20


def read_markup(archive: "ZipFile", sheet: str) -> Markup:
    """The markup of the sheet of this name. It is empty for a workbook that is neither xlsx nor ods."""
    if "xl/workbook.xml" in archive.namelist():
        return _xlsx_markup(archive, sheet)
    return _ods_markup(archive, sheet) if "content.xml" in archive.namelist() else Markup()


def _xlsx_markup(archive: "ZipFile", sheet: str) -> Markup:
    from xml.etree.ElementTree import fromstring

    book = archive.read("xl/workbook.xml")
    entry = next(entry for entry in fromstring(book).iterfind(".//{*}sheet") if entry.get("name") == sheet)
    key = next(value for name, value in entry.items() if name.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link for link in links if link.get("Id") == key)
    wanted = "xl/" + target.attrib["Target"].removeprefix("/").removeprefix("xl/")
    path = next(name for name in archive.namelist() if name.lower() == wanted.lower())
    xml = archive.read(path)
    markup = Markup()
    if b"hidden=" in xml:
        markup.hidden_rows = [_number(tag, b"r") - 1 for tag in re.findall(_TAG + b"row" + _HIDDEN, xml)]
        for tag in re.findall(_TAG + b"col" + _HIDDEN, xml):
            markup.hidden_columns.update(range(_number(tag, b"min") - 1, min(_number(tag, b"max"), _WIDEST)))
    if b"</f>" in xml or b":f>" in xml:
        recalculates = re.search(b'fullCalcOnLoad="(?:1|true)"', book) is not None
        markup.uncomputed = _uncomputed(xml, recalculates)
    if _may_have_strays(xml) and (strays := _strays(xml)):
        markup.strays = strays
        trimmed = _CELL.sub(lambda match: b"" if _place(match) in strays else match[0], xml)
        markup.without_strays = _with_member(archive, path, trimmed)
    return markup


def _number(tag: bytes, attribute: bytes) -> int:
    match = re.search(rb"\b" + attribute + rb'="(\d+)"', tag)
    return int(match[1]) if match else 0


def _place(match: re.Match[bytes]) -> Cell:
    column = 0
    for letter in match["column"]:
        column = 26 * column + letter - ord("A") + 1
    return Cell(int(match["row"]) - 1, column - 1)


def _uncomputed(xml: bytes, recalculates: bool) -> list[Cell]:
    """The formulas that have no value.

    Programs that cannot calculate store none, or store 0 and ask for all to be calculated on opening.
    """
    # Most sheets show at their first formula that they were calculated.
    first = re.search(rb"[/:]f>" + _TAG + rb"v>([^<]+)<", xml)
    has_gaps = any(mark in xml for mark in (b"v/>", b"v />", b"<v></", b":v></", b"f></"))
    if first and (first[1] != b"0" or not recalculates) and not has_gaps:
        return []
    values = {}
    for match in _CELL.finditer(xml):
        if re.match(_TAG + rb"f\b", match["content"]) and b't="str"' not in match["attributes"]:
            stored = re.search(_TAG + rb"v>([^<]+)<", match["content"])
            values[_place(match)] = stored[1] if stored else None
    placeholders = recalculates and set(values.values()) == {b"0"}
    return [cell for cell, value in values.items() if value is None or placeholders]


def _may_have_strays(xml: bytes) -> bool:
    extent = re.search(rb'dimension ref="\w+:(?P<column>[A-Z]+)(?P<row>\d+)"', xml[:_END_BYTES])
    extent = extent or re.search(rb'.*\br="(?P<column>[A-Z]+)(?P<row>\d+)"', xml[-_END_BYTES:], re.DOTALL)
    if extent is None:
        return False
    corner = _place(extent)
    return (corner.row + 1) * (corner.column + 1) > max(_LARGE_AREA, _SPARSE * xml.count(b"c>"))


def _strays(xml: bytes) -> list[Cell]:
    cells = [_place(match) for match in _CELL.finditer(xml) if match["content"]]
    if not cells:
        return []
    rows, columns = np.array(cells).T
    return [cells[at] for at in np.flatnonzero(_beyond_gap(rows, _FAR_ROWS) | _beyond_gap(columns, _FAR_COLUMNS))]


def _beyond_gap(places: Array, gap: int) -> Array:
    """Which of these rows or columns are the few that follow a wide gap."""
    most = min(_MOST_STRAYS, len(places) // 2)
    last = np.sort(places)[-most - 1 :]
    edges = last[:-1][np.diff(last) > gap]
    return np.asarray(places > edges.min(initial=last[-1]))


def _with_member(archive: "ZipFile", path: str, content: bytes) -> bytes:
    from zipfile import ZipFile

    stream = io.BytesIO()
    with ZipFile(stream, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, content if name == path else archive.read(name))
    return stream.getvalue()


def _ods_markup(archive: "ZipFile", sheet: str) -> Markup:
    from xml.etree.ElementTree import fromstring

    markup = Markup()
    xml = archive.read("content.xml")
    if not any(word in xml for word in (b":visibility=", b"rows-spanned=", b":formula=")):
        return markup
    table = next(table for table in fromstring(xml).iter(_TABLE + "table") if table.get(_TABLE + "name") == sheet)
    for columns, element in _spans(table.iter(_TABLE + "table-column"), "columns"):
        if element.get(_TABLE + "visibility", "visible") != "visible":
            markup.hidden_columns.update(columns[:_WIDEST])
    for rows, element in _spans(table.iter(_TABLE + "table-row"), "rows"):
        if element.get(_TABLE + "visibility", "visible") != "visible" and any(element.itertext()):
            markup.hidden_rows += rows
        for columns, cell in _spans(iter(element), "columns"):
            place = Cell(rows.start, columns.start)
            if (height := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
                markup.merged.append((place, place.row + height - 1))
            if cell.get(_TABLE + "formula") and not cell.get(_VALUE_TYPE) and not len(cell):
                markup.uncomputed.append(place)
    return markup


def _spans(elements: Iterator["Element"], direction: str) -> Iterator[tuple[range, "Element"]]:
    """The rows or columns that each element stands for."""
    start = 0
    for element in elements:
        stop = start + int(element.get(f"{_TABLE}number-{direction}-repeated", 1))
        yield range(start, stop), element
        start = stop
