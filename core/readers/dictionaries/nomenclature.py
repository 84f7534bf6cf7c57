"""NCBI's gene_info files and HGNC's tables."""

import re
from collections.abc import Collection

from ..records import Record, first_of
from .gene import SPECIES, Gene


def is_gene_info(headings: Collection[str]) -> bool:
    return {"taxid", "geneid", "symbol"} <= set(headings)


def from_gene_info(row: Record) -> Gene:
    row = {heading: cell for heading, cell in row.items() if cell != "-"}
    symbol = first_of(row, "symbolfromnomenclatureauthority", "symbol")
    taxon = first_of(row, "taxid").removesuffix(".0")
    return Gene(
        symbol="" if symbol == "NEWENTRY" else symbol,  # NCBI's placeholder in every species.
        name=first_of(row, "description"),
        former_symbols=tuple({first_of(row, "symbol")} - {symbol, ""}),
        aliases=_split(row, "synonyms") + _split(row, "locustag"),
        entrez_id=first_of(row, "geneid").removesuffix(".0"),
        database_ids=tuple(re.findall(r"Ensembl:(\w+)", first_of(row, "dbxrefs"))),
        other_names=_split(row, "otherdesignations"),
        species=SPECIES.get(taxon, f"taxon {taxon}"),
    )


def is_hgnc(headings: Collection[str]) -> bool:
    return "hgncid" in headings and ("symbol" in headings or "approvedsymbol" in headings)


def from_hgnc(row: Record) -> Gene:
    """The complete set parts its lists by bars, and a custom download by commas."""
    symbols = r"\||, "
    names = r'\||"?, "'
    withdrawn = "withdrawn" in first_of(row, "status").casefold()
    return Gene(
        symbol="" if withdrawn else first_of(row, "symbol", "approvedsymbol"),
        name=first_of(row, "name", "approvedname"),
        former_symbols=_split(row, "prevsymbol", "previoussymbols", at=symbols),
        aliases=_split(row, "aliassymbol", "aliassymbols", at=symbols),
        entrez_id=first_of(row, "entrezid", "ncbigeneid").removesuffix(".0"),
        database_ids=_split(row, "ensemblgeneid") + _split(row, "uniprotids"),
        other_names=_split(row, "aliasname", "aliasnames", at=names)
        + _split(row, "prevname", "previousname", at=names),
    )


def _split(row: Record, *headings: str, at: str = r"\|") -> tuple[str, ...]:
    cell = first_of(row, *headings)
    return tuple(filter(None, (name.strip('" ') for name in re.split(at, cell)))) if cell else ()
