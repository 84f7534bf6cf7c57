"""How words are used in unlabelled text: a name is rarer than a word, and less often lower case."""

from collections.abc import Sequence

import numpy as np

from .hashing import Array, Table, key
from .tokens import Tokens

_BATCH_TEXTS = 500


def learn_usage(texts: Sequence[str]) -> Table:
    """For each spelling, a band for its count and one for its word's share in lower case."""
    import pandas as pd

    batches = []
    for start in range(0, max(1, len(texts)), _BATCH_TEXTS):
        tokens = Tokens(texts[start : start + _BATCH_TEXTS])
        span = tokens.words.starts, tokens.words.ends
        batches.append(key("usage", np.c_[tokens.cased(*span), tokens.lower(*span)]))
    words = pd.DataFrame(np.concatenate(batches), columns=["cased", "lower"])
    words["share"] = (words["cased"] == words["lower"]).groupby(words["lower"]).transform("mean")
    spellings = words.groupby("cased")["share"].agg(["size", "first"])
    count = np.digitize(spellings["size"], (1, 3, 10, 100))
    share = np.digitize(spellings["first"], (0.01, 0.5))
    return Table.of(spellings.index.to_numpy(), (count * 4 + share).astype(np.uint8))


def usage_bands(usage: Table, tokens: Tokens) -> tuple[Array, Array]:
    """The two bands of each token's word. An unknown word has 0 for both."""
    words = tokens.words
    codes = usage[key("usage", tokens.cased(words.starts, words.ends))][words.of_token]
    return codes >> 2, (codes & 3) + (codes > 0)
