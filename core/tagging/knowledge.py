"""What a tagger knows about words before it sees a labelled sentence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .hashing import Table
from .lexicon import Kind, Lexicon, Matching

if TYPE_CHECKING:
    from ..readers.dictionaries import Gene

_WELL_KNOWN_LINKS = 100


def _nothing() -> Table:
    return Table.of(np.zeros(0), np.zeros(0, np.uint8))


@dataclass(frozen=True, eq=False)
class Knowledge:
    """Dictionary names, parts of speech by word ending, and word usage. Each is empty by default.

    It is saved with the weights, so a tagger does not change when a dictionary does.
    """

    lexicon: Lexicon = field(default_factory=lambda: Lexicon("exact", _nothing(), _nothing()))
    endings: Table = field(default_factory=_nothing)
    usage: Table = field(default_factory=_nothing)


def gene_lexicon(genes: Sequence["Gene"], matching: Matching = "separator-blind") -> Lexicon:
    """The names of `genes`, and the bundled disease names as signs of what is not a gene."""
    from ..genes.dictionary import bundled_rows

    names: dict[Kind, list[str]] = defaultdict(list)
    for gene in genes:
        aliases = {*gene.former_symbols, *gene.aliases} - {gene.symbol}
        names[Kind.SYMBOL].append(gene.symbol)
        names[Kind.ALIAS] += aliases
        names[Kind.PROTEIN] += (gene.name, *gene.other_names)
        if gene.pubmed_links >= _WELL_KNOWN_LINKS:
            names[Kind.WELL_KNOWN] += (gene.symbol, *aliases)
    for row in bundled_rows("diseases.tsv.gz"):
        names[Kind.DISEASE] += (row["name"], *row["synonyms"].split("|"))
    return Lexicon.of(names, matching)
