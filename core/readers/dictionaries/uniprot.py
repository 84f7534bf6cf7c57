"""UniProt's tables, and Swiss-Prot and TrEMBL flat files."""

import io
import re
from collections.abc import Collection, Iterator

from ..records import Record, first_of
from ..source import CUT_SHORT, Source
from .gene import HUMAN, SPECIES, Gene

_PARTS = re.compile(r" \[(?:Cleaved into|Includes): ")
_NO_NAME = re.compile(r"EC [\d.n-]+|Fragments?|Uncharacterized protein|allergen .*")
_DESCRIBED = re.compile(r"(?:Full|Short|CD_antigen)=([^;{]+)")
_USED_LINES = ("ID   ", "AC   ", "DE   ", "GN   ", "OS   ", "DR   GeneID;", "//")


def is_table(headings: Collection[str]) -> bool:
    return bool({"proteinnames", "genenames"} & set(headings)) and "entry" in headings


def from_table(row: Record) -> Gene:
    cells = first_of(row, "genenamesprimary"), first_of(row, "genenames", "genenamessynonym")
    symbols = re.findall(r"[^\s;]+", " ".join(cells))
    # The peptides that a protein is cleaved into are no names for its gene.
    names = _bracketed(_PARTS.split(first_of(row, "proteinnames"))[0])
    entrez_id = first_of(row, "geneid", "crossreferencegeneid").partition(";")[0]
    return _gene(symbols, names, row["entry"], entrez_id, first_of(row, "organism"))


def is_flat_file(lines: list[str]) -> bool:
    return next(filter(str.strip, lines)).startswith("ID   ")


def read_flat_file(source: Source) -> Iterator[Gene]:
    from Bio import SwissProt

    # Biopython is spared the references, features and sequences, which are most of the file.
    used = [line for line in source.lines if line.startswith(_USED_LINES)]
    if not used[-1].startswith("//"):
        raise source.error(f"its last entry has no end. {CUT_SHORT}")
    for entry in SwissProt.parse(io.StringIO("\n".join(used))):  # type: ignore[no-untyped-call]
        symbols = [
            symbol.partition(" {")[0]
            for gene in entry.gene_name
            for names in gene.values()
            for symbol in ([names] if isinstance(names, str) else names)
        ]
        whole_protein = re.split("Contains:|Includes:", entry.description)[0]
        names = [name.strip() for name in _DESCRIBED.findall(whole_protein)]
        entrez_id = next((reference[1] for reference in entry.cross_references), "")
        yield _gene(symbols, names, entry.accessions[0], entrez_id, entry.organism)


def _gene(
    symbols: list[str], names: list[str], accession: str, entrez_id: str, organism: str
) -> Gene:
    """A protein without a gene name goes by its accession."""
    symbol, *aliases = dict.fromkeys(symbols or [accession])
    name, *other_names = [name for name in names if not _NO_NAME.fullmatch(name)] or [""]
    return Gene(
        symbol,
        name,
        aliases=tuple(aliases),
        entrez_id=entrez_id,
        database_ids=(accession,),
        other_names=tuple(other_names),
        species=organism.partition(" (")[0].rstrip(".") or SPECIES[HUMAN],
    )


def _bracketed(text: str) -> list[str]:
    """'Name (Other name) (Ca(2+) pump)' as its names, read from the end."""
    names: list[str] = []
    while text.endswith(")"):
        depth = 0
        for bracket in reversed(list(re.finditer("[()]", text))):
            depth += 1 if bracket[0] == ")" else -1
            if depth == 0:
                break
        if depth or not text[: bracket.start()].endswith(" "):
            break
        names.append(text[bracket.end() : -1])
        text = text[: bracket.start()].rstrip()
    return [text, *reversed(names)]
