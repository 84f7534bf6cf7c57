"""Looking a gene up by symbol, alias, name or database id."""

import csv
import gzip
import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache

from ..data import FOLDER
from ..readers.dictionaries import Gene
from ..text import filter_symbols, words

_ENSEMBL_VERSION = re.compile(r"(?<=^ensg\d{11})\.\d+$")


class NameKind(IntEnum):
    """How a name belongs to a gene, strongest first."""

    OFFICIAL_SYMBOL = 0
    FORMER_SYMBOL = 1
    FULL_NAME = 2
    ALIAS = 3
    DATABASE_ID = 4

    @property
    def phrase(self) -> str:
        article = ("the", "a", "the", "an", "a")[self]
        return f"{article} {self.name.replace('_', ' ').lower()}"


class GeneDictionary:
    """Genes by name. Case never matters, and separators matter only to tell two names apart."""

    def __init__(self, genes: Iterable[Gene]) -> None:
        best_known_first = sorted(genes, key=lambda gene: -gene.pubmed_links)
        self._by_entrez = {gene.entrez_id: gene for gene in best_known_first}
        self._by_name: dict[str, list[tuple[str, NameKind, Gene]]] = {}
        for gene in best_known_first:
            for kind, names in (
                (NameKind.OFFICIAL_SYMBOL, (gene.symbol,)),
                (NameKind.FORMER_SYMBOL, gene.former_symbols),
                (NameKind.FULL_NAME, (gene.name,)),
                (NameKind.ALIAS, gene.aliases),
                (NameKind.DATABASE_ID, gene.database_ids),
            ):
                for name in filter(None, names):
                    self._by_name.setdefault(_key(name), []).append((name, kind, gene))

    @staticmethod
    @cache
    def default() -> "GeneDictionary":
        """The bundled human genes, from NCBI and HGNC."""
        return GeneDictionary(
            Gene(
                symbol=row["hgnc_symbol"] or row["symbol"],
                name=row["name"],
                former_symbols=(row["symbol"], *_split(row["previous_symbols"])),
                aliases=_split(row["aliases"]),
                entrez_id=row["entrez_id"],
                database_ids=_split(row["ensembl"]) + _split(row["swissprot"]),
                pubmed_links=int(row["pubmed_links"] or 0),
            )
            for row in bundled_rows("human_genes.tsv.gz")
        )

    def lookup(self, text: str) -> list[Gene]:
        """The genes that `text` names, best first: an official symbol beats an alias."""
        return list(self.matches(text))

    def matches(self, text: str) -> dict[Gene, NameKind]:
        """`lookup`, with the way in which `text` names each gene."""
        typed = _ENSEMBL_VERSION.sub("", filter_symbols(text).strip().casefold())
        found: dict[Gene, NameKind] = {}
        entries = self._by_name.get(_key(typed), [])
        for _, kind, gene in sorted(entries, key=lambda e: (e[1], e[0].casefold() != typed)):
            found.setdefault(gene, kind)
        return found

    def by_entrez_id(self, entrez_id: str) -> Gene | None:
        return self._by_entrez.get(entrez_id)


def bundled_rows(file_name: str) -> Iterable[dict[str, str]]:
    """A bundled table's rows as plain text: `NA` and `NaN` are real aliases."""
    with gzip.open(FOLDER / file_name, "rt", encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines, delimiter="\t")


def _key(name: str) -> str:
    return name.lower() if name.isascii() and name.isalnum() else "".join(words(name))


def _split(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()
