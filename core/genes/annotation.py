"""Working out which gene each feature of a data set measures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from ..dataset import DESCRIPTION, SYMBOL
from ..readers.dictionaries import Gene
from .dictionary import GeneDictionary, bundled_rows
from .names import NameKind

# Ids such as C1, F2 or P3 name genes by accident. Real gene ids nearly all do.
SHARE_OF_IDS_THAT_NAME_GENES = 0.5
_LEADING_ACCESSION = re.compile(r"^[A-Z]{1,2}\d{5,6}(?=[_.]|$)|^[NX][MR]_\d+")
_GENBANK_WORDING = re.compile(r"^GB DEF = | (gene|mRNA)(, (partial|complete) cds)?$")
_SYMBOL_IN_DESCRIPTION = re.compile(r"^[A-Z][A-Z0-9-]{2,}(?= )|(?<=\()[A-Z][A-Z0-9-]{2,}(?=\))")


@dataclass(frozen=True, slots=True)
class Probe:
    """One feature. `guessed` means that its gene was read out of its description."""

    id: str
    description: str
    gene: Gene | None
    guessed: bool

    @property
    def title(self) -> str:
        """The gene and the id, with a question mark after a guess."""
        if not self.gene or self.gene.symbol == self.id:
            return self.id
        return f"{self.gene.symbol}{'?' if self.guessed else ''} ({self.id})"

    @property
    def synonyms(self) -> tuple[str, ...]:
        names = (self.description, *(self.gene.synonyms if self.gene else ()))
        return tuple(filter(None, names))


def annotate(features: pd.DataFrame, dictionary: GeneDictionary) -> list[Probe]:
    """A probe for each feature. Its gene comes from the first of these that gives one: the
    `symbol` column, an id that is a gene name, a GenBank accession in the id, the description.
    """
    ids: list[str] = features.index.tolist()
    given = features.reindex(columns=[SYMBOL, DESCRIPTION]).astype("str").fillna("")
    probes = []
    for probe_id, symbol, description, named_by_id in zip(
        ids, given[SYMBOL], given[DESCRIPTION], _genes_of_ids(ids, dictionary), strict=True
    ):
        description = description or _hu6800_descriptions().get(probe_id, "")
        known = (
            _gene_of_symbol(symbol, dictionary)
            or named_by_id
            or _gene_of_accession(probe_id, dictionary)
        )
        gene = known or _guess(description, dictionary)
        probes.append(Probe(probe_id, description, gene, guessed=gene is not known))
    return probes


def _gene_of_symbol(symbols: str, dictionary: GeneDictionary) -> Gene | None:
    """Affymetrix joins a probe's several symbols with ///, and writes none as ---."""
    first, *others = (symbol.strip(" -") for symbol in symbols.split("///"))
    if not first or first.endswith("_at") or symbols.startswith("--"):
        return None
    if _LEADING_ACCESSION.match(first):  # GEO writes one where it knows no symbol.
        return _gene_of_accession(first, dictionary)
    gene = next(iter(dictionary.lookup(first)), Gene(first))
    return replace(gene, aliases=(*gene.aliases, *others)) if others else gene


def _genes_of_ids(ids: Sequence[str], dictionary: GeneDictionary) -> list[Gene | None]:
    genes = [None if name.isdigit() else next(iter(dictionary.lookup(name)), None) for name in ids]
    enough = sum(gene is not None for gene in genes) >= SHARE_OF_IDS_THAT_NAME_GENES * len(ids)
    return genes if enough else [None] * len(ids)


def _gene_of_accession(probe_id: str, dictionary: GeneDictionary) -> Gene | None:
    accession = _LEADING_ACCESSION.match(probe_id)
    entrez_id = _entrez_ids().get(accession[0]) if accession else None
    return dictionary.by_entrez_id(entrez_id) if entrez_id else None


def _guess(description: str, dictionary: GeneDictionary) -> Gene | None:
    """The whole description as a name, else a symbol that begins it or stands in brackets."""
    if not description:
        return None
    symbols = _SYMBOL_IN_DESCRIPTION.findall(description)
    if description.isupper():  # Set in capitals, ordinary words look like symbols.
        symbols = [symbol for symbol in symbols if not symbol.isalpha()]
    for name in (_GENBANK_WORDING.sub("", description), *symbols):
        for gene, kind in dictionary.matches(name).items():
            if kind <= NameKind.FULL_NAME:
                return gene
    return None


@cache
def _entrez_ids() -> dict[str, str]:
    return {row["accession"]: row["entrez_id"] for row in bundled_rows("accessions.tsv.gz")}


@cache
def _hu6800_descriptions() -> dict[str, str]:
    rows = bundled_rows("hu6800_descriptions.tsv.gz")
    return {row["probe_id"]: row["description"] for row in rows}
