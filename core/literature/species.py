"""Which species an abstract is about, going by its words."""

from ..readers.dictionaries.gene import HUMAN, SPECIES

_WORDS = {
    SPECIES[HUMAN]: "human patient women men children cohort proband families chinese japanese "
    "hela hek mcf jurkat huvec hepg polymorphism",
    "Mus musculus": "mouse mice murine",
    "Rattus norvegicus": "rat rats",
    "Danio rerio": "zebrafish",
    "Drosophila melanogaster": "drosophila fly flies",
    "Caenorhabditis elegans": "elegans nematode",
    "Saccharomyces cerevisiae": "yeast cerevisiae",
    "Schizosaccharomyces pombe": "pombe",
    "Arabidopsis thaliana": "arabidopsis plant",
    "Xenopus laevis": "xenopus",
    "Gallus gallus": "chicken chick",
    "Sus scrofa": "pig pigs porcine",
    "Bos taurus": "bovine cattle",
}


def species_words(species: str) -> tuple[str, str]:
    """The words that point to a species, and those that point to others."""
    binomial = " ".join(species.split()[:2])
    own = _WORDS.get(binomial, binomial)
    return own, " ".join(words for name, words in _WORDS.items() if name != binomial)
