"""What the classifiers see of each token.

Saved taggers hold the keys of these features, so none may change within a format version.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from .endings import parts_of_speech
from .hashing import Array, Table, combine, key
from .lexicon import Kind, Lexicon, Matches
from .tokens import Tokens, Units

_WINDOW = (-2, -1, 0, 1, 2)
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu sigma tau omega"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii"


class Block(NamedTuple):
    """Features of some units, such as the distinct words, so that each is scored only once.

    Unit `u` has `keys[bounds[u]:bounds[u + 1]]`, and token `t` has those of unit `units[t]`.
    """

    keys: Array
    bounds: Array
    units: Array


class Features:
    """The features of a batch of sentences."""

    def __init__(self, tokens: Tokens, lexicon: Lexicon, endings: Table) -> None:
        self._tokens, self._lexicon = tokens, lexicon
        self._matches = list(lexicon.matches(tokens))
        self._type, self._starts, self._ends = _distinct(tokens, tokens.starts, tokens.ends)
        self._lower = tokens.lower(self._starts, self._ends)
        self._class = self._orthographic_classes()
        self._speech = parts_of_speech(endings, tokens, self._starts, self._ends)

    def published(self) -> Iterator[Block]:
        """Word, part of speech, orthographic class, affixes and dictionary, in a window of five."""
        tokens, starts, ends = self._tokens, self._starts, self._ends
        columns = {"word": self._lower, "class": self._class, "speech": self._speech}
        for size in (1, 2, 3):
            columns[f"prefix {size}"] = tokens.cased(starts, np.minimum(starts + size, ends))
            columns[f"suffix {size}"] = tokens.cased(np.maximum(ends - size, starts), ends)
        context = self._dictionary_flags() * 2 + tokens.glued
        flags = np.arange(32)
        for offset in _WINDOW:
            keys = [key(f"{name} at {offset}", column) for name, column in columns.items()]
            yield _block(keys, _at(self._type, offset))
            keys = [key(f"flag {bit} at {offset}", flags >> bit & 1) for bit in range(5)]
            yield _block(keys, _at(context, offset))

    def extended(self) -> Iterator[Block]:
        """Those, with character n-grams, whole words and chunks, and conjunctions."""
        tokens, starts, ends = self._tokens, self._starts, self._ends
        shape = tokens.shape(starts, ends)
        roles = self._lexicon.roles(tokens, starts, ends)
        columns = {"word": self._lower, "class": self._class, "speech": self._speech}
        columns |= {"roles": roles, "suffix": tokens.lower(np.maximum(ends - 3, starts), ends)}
        for offset in _WINDOW:
            keys = [key(f"{name} at {offset}", column) for name, column in columns.items()]
            if abs(offset) < 2:
                keys.append(key(f"shape at {offset}", shape))
                keys.append(key(f"cased at {offset}", tokens.cased(starts, ends)))
            yield _block(keys, _at(self._type, offset))
        yield self._character_ngrams(tokens.words)

        chunks = tokens.chunks
        word, kind = self._lower[self._type], self._class[self._type]
        speech, role = self._speech[self._type], roles[self._type]
        glue = tokens.glued * 2 + _at(tokens.glued, 1)
        place = _places(chunks)
        chunk = tokens.lower(chunks.starts, chunks.ends)
        outline = tokens.brief_shape(chunks.starts, chunks.ends)
        own_chunk, own_outline = chunk[chunks.of_token], outline[chunks.of_token]
        before, after = _at(chunk, -1)[chunks.of_token], _at(chunk, 1)[chunks.of_token]
        gene = self._longest_matches(Kind.SYMBOL | Kind.ALIAS | Kind.PROTEIN)
        disease = self._longest_matches(Kind.DISEASE)
        word_shape = tokens.shape(tokens.words.starts, tokens.words.ends)[tokens.words.of_token]
        conjunctions = {
            "glue": (glue, kind),
            "glue word": (glue, word),
            "words before": (_at(word, -1), word),
            "words after": (word, _at(word, 1)),
            "two before": (_at(word, -2), _at(word, -1)),
            "two after": (_at(word, 1), _at(word, 2)),
            "words around": (_at(word, -1), _at(word, 1)),
            "word before class": (_at(word, -1), kind, glue),
            "class word after": (kind, _at(word, 1), glue),
            "class before word": (_at(kind, -1), word, glue),
            "word class after": (word, _at(kind, 1), glue),
            "classes": (_at(kind, -1), kind, _at(kind, 1), glue),
            "speeches": (_at(speech, -1), speech, _at(speech, 1)),
            "chunk": (own_chunk, place),
            "outline": (own_outline, place),
            "word shape": (word_shape, _places(tokens.words)),
            "chunk before": (before, place),
            "chunk after": (after, place),
            "chunk before outline": (before, own_outline),
            "outline chunk after": (own_outline, after),
            "second chunk before": (_at(chunk, -2)[chunks.of_token],),
            "second chunk after": (_at(chunk, 2)[chunks.of_token],),
            "gene": (gene,),
            "gene shape": (gene, word_shape),
            "gene outline": (gene > 0, gene & 3, own_outline, place),
            "gene before": (_at(gene, -1), kind),
            "gene after": (_at(gene, 1), kind),
            "gene word before": (gene > 0, _at(word, -1)),
            "gene word after": (gene > 0, _at(word, 1)),
            "disease": (disease, kind),
            "roles before": (_at(role, -1) & 15, role & 15),
            "roles after": (role & 15, _at(role, 1) & 15),
        }
        keys = [key(name, *parts) for name, parts in conjunctions.items()]
        yield _block(keys, np.arange(len(tokens)))

    def _orthographic_classes(self) -> Array:
        tokens, starts, ends = self._tokens, self._starts, self._ends
        classes = combine("class", tokens.brief_shape(starts, ends), ends - starts == 1)
        for number, names in enumerate((_GREEK, _ROMAN)):
            listed = Tokens([names])
            classes[np.isin(self._lower, listed.lower(listed.starts, listed.ends)[2:-2])] = number
        return classes

    def _dictionary_flags(self) -> Array:
        """Bits for lying in a protein's name of 1, 2, or 3 or more words, and in a gene's of 1."""
        flags = np.zeros(len(self._tokens), np.intp)
        spaces = np.cumsum(~self._tokens.glued)
        for found in self._matches:
            extra = np.minimum(spaces[found.last] - spaces[found.first], 2)
            protein = found.kinds & Kind.PROTEIN.value > 0
            gene = (found.kinds & (Kind.SYMBOL | Kind.ALIAS).value > 0) & (extra == 0)
            match, token = _ranges(found.first, found.last + 1)
            np.bitwise_or.at(flags, token, (protein << extra | gene << 3)[match])
        return flags

    def _longest_matches(self, wanted: Kind) -> Array:
        """For each token in a name: the name's kinds and length, and the token's place in it."""
        codes = np.zeros(len(self._tokens), np.uint64)
        for extra, matches in enumerate(self._matches):
            found = Matches(*(column[matches.kinds & wanted.value > 0] for column in matches))
            match, token = _ranges(found.first, found.last + 1)
            place = (token == found.first[match]) * 2 + (token == found.last[match])
            code = (found.kinds[match].astype(np.intp) * 4 + min(extra, 2)) * 4 + place
            codes[token] = 0
            np.maximum.at(codes, token, code.astype(np.uint64))
        return codes

    def _character_ngrams(self, units: Units) -> Block:
        tokens = self._tokens
        types, starts, ends = _distinct(tokens, units.starts, units.ends)
        unit, position = _ranges(starts, np.minimum(ends, starts + 40))
        start, end = starts[unit], ends[unit]
        columns, present = [], []
        for size in (1, 2, 3, 4, 5):
            stop = np.minimum(position + size, end)
            opens, closes = position == start, stop == end
            columns.append(key("gram", tokens.lower(position, stop), opens, closes))
            present.append((position + size <= end) & (opens | closes | (size > 1)))
        kept = np.column_stack(present)
        counts = np.bincount(unit, kept.sum(axis=1), len(starts)).astype(np.intp)
        bounds = np.append(0, np.cumsum(counts))
        return Block(np.column_stack(columns)[kept], bounds, types[units.of_token])


def _at(values: Array, offset: int) -> Array:
    """The value of the neighbour `offset` places to the right."""
    return np.roll(values, -offset)


def _block(columns: list[Array], units: Array) -> Block:
    keys = np.column_stack(columns)
    return Block(keys.ravel(), np.arange(len(keys) + 1) * len(columns), units)


def _distinct(tokens: Tokens, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Numbers strings by their spelling, and gives where one of each starts and ends."""
    types, spellings = pd.factorize(tokens.cased(starts, ends))
    example = np.empty(len(spellings), np.intp)
    example[types] = np.arange(len(types))
    return types, starts[example], ends[example]


def _places(units: Units) -> Array:
    """Whether each token opens its unit, and whether it ends it."""
    opens = np.zeros(len(units.of_token), np.uint64)
    opens[units.first_token] = 1
    return opens * 2 + _at(opens, 1)


def _ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every number in the ranges, after the range that it is in."""
    lengths = stops - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (stops - np.cumsum(lengths))[owner]
