"""Platform annotation: GEO's GPL files and GSEA's .chip files."""

import pandas as pd

from ..dataset import DESCRIPTION, SYMBOL
from ..text import listed
from . import vocabulary as words
from .geo import marked_grid
from .grid import cells_of, tab_grid
from .source import Source
from .table import frame

_NO_ENTRY = ("---", "NA", "NULL")
_ASSIGNMENT = "gene_assignment"


def recognises(lines: list[str]) -> bool:
    if lines[0].startswith(("^", "#ID =")):
        kinds = {line.split()[0].upper() for line in lines if line.startswith("^")}
        return not kinds & {"^DATASET", "^SAMPLE"} and kinds != {"^DATABASE"}
    first, *others = cells_of(lines[0], "\t")
    is_chip = first.casefold() == "probe set id" and bool(words.SYMBOL.first(others))
    return is_chip and all(
        name in words.SYMBOL | words.DESCRIPTION | words.Heading("|aliases") for name in others
    )


def read(source: Source) -> pd.DataFrame:
    if source.lines[0].startswith("^"):
        grid = marked_grid(source, "platform", pad=True)
    else:
        comments = next((i for i, line in enumerate(source.lines) if line[:1] != "#"), 0)
        grid = tab_grid(source, comments, pad=True)
    headings, rows = grid.row(0), range(1, len(grid))
    found = {SYMBOL: words.SYMBOL.first(headings), DESCRIPTION: words.DESCRIPTION.first(headings)}
    columns = {role: grid.column(headings.index(n), rows) for role, n in found.items() if n}
    if SYMBOL not in columns and _ASSIGNMENT in headings:
        # Affymetrix ST arrays: "accession // symbol // title // ...".
        cells = grid.column(headings.index(_ASSIGNMENT), rows)
        parts = [[*cell.split(" // "), "", ""] for cell in cells]
        columns = {SYMBOL: [part[1] for part in parts], DESCRIPTION: [part[2] for part in parts]}
    if not columns or not rows:
        raise source.error(
            f"it lists no gene symbols or titles (its columns: {listed(headings)}). "
            "Give the platform's .annot file from GEO, or a .chip file."
        )
    table = frame(grid.column(0, rows), dict.fromkeys(found, [""] * len(rows)) | columns)
    return table.mask(table.isin(_NO_ENTRY), "")[~table.index.duplicated()]


def annotated(source: Source, features: pd.DataFrame) -> pd.DataFrame:
    """The features with the annotation's symbols and descriptions, where it has them."""
    annotation, features, ids = read(source), features.copy(), features.index.astype("str")
    if not ids.isin(annotation.index).any():
        raise source.error(
            f"none of its probes ({listed(annotation.index, 3)}) is among the features "
            f"({listed(ids, 3)}). Give the annotation of the platform that was used."
        )
    found = annotation.reindex(ids).fillna("").set_axis(features.index)
    own = features.reindex(columns=found.columns, fill_value="")
    for name in found.columns:
        features[name] = found[name].where(found[name] != "", own[name].to_numpy())
    named = int((found[SYMBOL] != "").sum())
    source.note(f"The annotation gives a gene symbol for {named:,} of {len(ids):,} features.")
    return features
