"""Parsing of single records with the csv module, and of the numbers in their fields."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...runtime.errors import InputError
from ..limits import MAX_LABEL_LENGTH
from ..text import LINE_END, Block

MARKERS = ("#", "%")
COMMENT = re.compile(r'[#%](?:[#%\s]|$)|"[#%] [^"\n]*"[,;\t]*$')  # spreadsheets quote comments
MARKED = re.compile(r"[^\S\n]*(?!#N/A|#[A-Z/0]+[!?])[#%]")  # but not a spreadsheet's #REF!
QUOTED_FIELD = re.compile(r'"((?:[^"]|"")*+)"')
NUMBER = re.compile(r"[-+]?\.?\d[\d.,:/eETZ+-]*")  # dates and times count
GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<mark>[,.' \xa0\u202f])\d{3}(?P<more>((?P=mark)\d{3})*([.,]\d+)?)"
)


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    last_line: int
    fields: list[str]
    has_marker: bool  # it starts like #this, and may be a comment or a hashtag

    @property
    def values(self) -> list[str]:
        return [field for field in self.fields if field]

    def get_field(self, index: int) -> str:
        return self.fields[index] if 0 <= index < len(self.fields) else ""

    def is_comment(self, hashtags: bool | None) -> bool:
        """Whether a row like #this is a comment."""
        return self.has_marker and (hashtags is False or len(self.values) < 2)


def is_number(field: str) -> bool:
    return NUMBER.fullmatch(field) is not None


def split_line(line: str, delimiter: str) -> list[str]:
    """Return the fields of `line`, or none if it cannot be parsed."""
    try:
        record = next(parse_records(Block("", 1, line + "\n"), delimiter), None)
    except InputError:
        return []
    return record.fields if record else []


def parse_records(block: Block, delimiter: str) -> Iterator[Record]:
    """Yield the rows that are not blank or comments. A space `delimiter` matches any whitespace."""
    pending: list[str] = []  # the lines of the row being read
    number = block.first_line - 1
    line_ends = iter(LINE_END.findall(block.raw))  # inside quotation marks they belong to the label

    def read_lines() -> Iterator[str]:
        nonlocal number
        for match in re.finditer("(.*)\n", block.text):
            line, line_end, number = match[1], next(line_ends, "\n"), number + 1
            if pending or not COMMENT.match(line.lstrip()):
                pending.append(line + line_end)
                yield normalize_padding(line, delimiter) + line_end

    try:
        for fields in csv.reader(read_lines(), delimiter=delimiter, skipinitialspace=True):
            raw, first = "".join(pending), number + 1 - len(pending)
            pending.clear()
            if fields and fields[-1].endswith(("\n", "\r")) and not raw.rstrip().endswith('"'):
                raise InputError(f"{block.file}, line {first}: a quotation mark is never closed")
            quoted = set(QUOTED_FIELD.findall(raw))  # whitespace inside the quotes is kept
            fields = [f if f.replace('"', '""') in quoted else f.strip() for f in fields]
            if any(fields):
                yield Record(first, number, fields, MARKED.match(raw) is not None)
    except csv.Error as error:
        raise InputError(
            f"{block.file}, line {number + 1 - len(pending)}: a field exceeds the limit of "
            f"{MAX_LABEL_LENGTH:,} characters. Is a quotation mark never closed?"
        ) from error


def normalize_padding(line: str, delimiter: str) -> str:
    """Convert padding to ASCII spaces, the only whitespace that the csv module skips."""
    if delimiter == " " and "\xa0" in line and " " not in line and "\t" not in line:
        line = line.replace("\xa0", " ")
    elif "\xa0" in line:
        padding = rf'("[^"]*")|(?<![^\s{re.escape(delimiter)}])\xa0+'
        line = re.sub(padding, lambda match: match[1] or " ", line)
    return line.replace("\t", " ").strip(" ") if delimiter == " " else line


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    is_confirmed: bool = False  # whether a number confirms `decimal`; 1,234 and 1.234 do not

    @classmethod
    def detect(cls, texts: Iterable[str], delimiter: str) -> Notation:
        """Use the first unambiguous number. Without one, semicolons imply a decimal comma."""
        for text in texts:
            grouped, last = GROUPED.fullmatch(text), re.search(r"([.,])\d+$", text)
            if last and not (grouped and grouped["mark"] == last[1]):
                return cls(last[1], True)
        return cls("," if delimiter == ";" else ".")

    @property
    def thousands(self) -> str:
        return "," if self.decimal == "." else "."

    def is_ambiguous(self, text: str) -> bool:
        grouped = None if self.is_confirmed else GROUPED.fullmatch(text)
        return grouped is not None and grouped["mark"] == self.thousands and not grouped["more"]

    def parse_number(self, text: str) -> float:
        """Return NaN if `text` is not a number.

        >>> [Notation(",").parse_number(text) for text in ("0,5", "1.234,5", "1,234.5", "-")]
        [0.5, 1234.5, 1234.5, nan]
        """
        grouped = GROUPED.fullmatch(text)
        if grouped and (grouped["more"] or grouped["mark"] != self.decimal):
            text = text.replace(grouped["mark"], "")
        try:
            return float(text.replace(",", ".").replace("\u2212", "-"))
        except ValueError:
            return math.nan
