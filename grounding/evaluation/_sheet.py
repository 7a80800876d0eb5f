"""The sheet on which a person judges each word's chosen object, as in Oates (2003)."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from grounding._errors import InputError
from grounding._files import replacing
from grounding.evaluation._corpus import Corpus
from grounding.evaluation._csv import write_csv
from grounding.evaluation._outcomes import is_unheard
from grounding.evaluation._pages import write_page
from grounding.evaluation._paper_measures import Pick, associated_group, pick, plain_word
from grounding.evaluation._pictures import Ring, data_uri, scene_picture
from grounding.evaluation._statistics import Interval, share_interval

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon

MARK = "makes sense"
_HEADER = ("row", "scene", "utterance", "word", "chosen", "landmark", MARK)
_YES = {"yes", "y", "1", "true", "ja", "j", "wahr", "ok", "✓", "✔"}
_NO = {"no", "n", "0", "false", "nein", "falsch"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Marks:
    """A person's verdicts. `words` gives each word's yeses and its number of marks."""

    semantic_accuracy: float
    interval: Interval
    marked: int
    unmarked: int
    words: dict[str, tuple[int, int]]


def sheet_files(path: Path) -> list[Path]:
    """The files that `write_sheet` would write. A sheet is never replaced: it may hold marks."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: a sheet's name ends in .xlsx or .csv")
    if path.exists():
        raise InputError(f"{path}: already exists and may hold marks; name a new file")
    return [path] if path.suffix.lower() == ".xlsx" else [path, path.with_suffix(".pictures.html")]


def write_sheet(path: Path, corpus: Corpus, lexicon: Lexicon, rows: int, seed: int = 0) -> int:
    """Write a random sample of the uses of associated words, and return its size.

    A workbook holds its pictures; a CSV file gets a page of them beside it.
    """
    _, *page = sheet_files(path)
    picks = _sample(corpus, lexicon, rows, seed)
    if not picks:
        raise InputError(f"{path}: nothing to mark: no utterance has a word with an association")
    table = [_row(number, each) for number, each in enumerate(picks, 1)]
    pictures = [scene_picture(corpus, each.example, _rings(each)) for each in picks]
    if page:
        sources = [data_uri(picture, "image/jpeg") for picture in pictures]
        cards = list(zip(picks, sources, strict=True))
        write_page(page[0], "sheet.html", title=corpus.title, sheet=path.name, cards=cards)
        write_csv(path, [_HEADER, *table])
    else:
        _write_workbook(path, table, pictures)
    return len(picks)


def read_marks(path: Path, seed: int = 0, encoding: str | None = None) -> Marks:
    """Read a marked sheet. Rows left blank are counted, and are not part of the accuracy."""
    from grounding.importing import _delimited, _remark, _workbook
    from lux._text import MISSING

    def is_header(cells: list[str]) -> int:
        return {"word", MARK} <= set(map(_name, cells))

    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.suffix.lower() in _workbook.SUFFIXES:
        sheet = _workbook.read_workbook(path, is_header, None, warn=lambda _: None)  # of times
    else:
        sheet = _delimited.read_delimited(path, _remark.read_text(path, encoding), is_header)
    if sheet is None:
        raise InputError(f'{path}: no header with the columns "word" and "{MARK}"')
    names = [_name(cell) for cell in sheet.header[1]]
    if names.count(MARK) > 1:
        raise InputError(f'{sheet.place} {sheet.header[0]}: two columns are named "{MARK}"')
    sheet.require([names.index("word"), names.index(MARK)])

    verdicts, scenes, unmarked = [], [], 0
    words = defaultdict(list)
    first_lines: dict[str, int] = {}
    for line, cells in sheet.rows:
        row, place = dict(zip(names, cells, strict=False)), f"{sheet.place} {line}"
        verdict = None if row.get(MARK) in MISSING else _verdict(row.get(MARK, ""), place)
        if verdict is None:
            if stray := [cell for cell in cells[len(names) :] if cell]:
                raise InputError(f'{place}: "{stray[0]}" is outside the columns of the header')
            unmarked += bool(row.get("word"))
            continue
        if not row.get("word"):
            raise InputError(f"{place}: a mark with no word")
        if row.get("row") and first_lines.setdefault(row["row"], line) != line:
            raise InputError(f"{place}: row {row['row']} is marked twice; delete one of the two")
        verdicts.append(verdict)
        scenes.append(row.get("scene") or str(line))
        words[plain_word(row["word"])].append(verdict)
    if not verdicts:
        raise InputError(f'{path}: nothing is marked; write yes or no under "{MARK}"')
    return Marks(
        semantic_accuracy=sum(verdicts) / len(verdicts),
        interval=share_interval(verdicts, scenes, seed=seed),
        marked=len(verdicts),
        unmarked=unmarked,
        words={word: (sum(marks), len(marks)) for word, marks in sorted(words.items())},
    )


def _name(cell: str) -> str:
    return " ".join(cell.replace("_", " ").lower().strip(" ?:").split())


def _verdict(cell: str, place: str) -> bool | None:
    mark = cell.lower().removesuffix(".0").strip(" .!\ufe0f")
    if mark and mark not in _YES | _NO:  # an x is a tick to some people and a cross to others
        raise InputError(f'{place}: "{cell}" under "{MARK}"; write yes or no, or leave it blank')
    return mark in _YES if mark else None


def _sample(corpus: Corpus, lexicon: Lexicon, rows: int, seed: int) -> list[Pick]:
    examples = corpus.audible_to(lexicon).examples
    if any(map(is_unheard, examples)):
        from grounding.speech import with_text

        examples = with_text(examples, lexicon)
    uses = [
        (word, index, example)
        for index, example in enumerate(examples)
        for word in dict.fromkeys(lexicon.units(example.text))
        if associated_group(lexicon, word)
    ]
    drawn = np.random.default_rng(seed).permutation(len(uses))[:rows]
    # A word's rows stand together, so that the person holds one meaning in mind at a time.
    return sorted((pick(lexicon, *uses[i]) for i in drawn), key=lambda p: (p.word, p.index))


def _row(number: int, picked: Pick) -> list[Any]:
    example = picked.example
    ids = [
        i if i is None else example.scene.objects[i].id for i in (picked.chosen, picked.landmark)
    ]
    return [number, example.scene_id, example.text, picked.word, *ids, None]


def _rings(picked: Pick) -> list[Ring]:
    marked = {"chosen": picked.chosen, "landmark": picked.landmark}
    return [Ring(label, index) for label, index in marked.items() if index is not None]


def _write_workbook(path: Path, table: Sequence[Sequence[Any]], pictures: Sequence[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.drawing.image import Image
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Marks", "A2"
    for number, row in enumerate([(*_HEADER, "picture"), *table], 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            cell.value = _NOT_IN_XML.sub(" ", value) if isinstance(value, str) else value
            if isinstance(value, str):
                cell.data_type, cell.quotePrefix = "s", True  # text, whatever it starts with
            cell.alignment = Alignment(vertical="center", wrap_text=True)
            cell.font = Font(bold=number == 1 or column == 4)
    for number, picture in enumerate(pictures, 2):
        image = Image(io.BytesIO(picture))
        image.width, image.height = 0.6 * image.width, 0.6 * image.height
        sheet.add_image(image, f"H{number}")
        sheet.row_dimensions[number].height = max(0.75 * image.height + 4, 45)  # points
    for letter, width in zip("ABCDEFGH", (6, 16, 44, 16, 9, 10, 14, 43), strict=True):
        sheet.column_dimensions[letter].width = width
    choices = DataValidation(type="list", formula1='"yes,no"', allow_blank=True)
    choices.add(f"G2:G{len(table) + 1}")
    sheet.add_data_validation(choices)
    with replacing(path) as draft:
        book.save(draft)
