"""What the classifiers see of each token.

Saved taggers hold the keys of these features, so none may change within a format version.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from .endings import NOMINAL_CLASSES, parts_of_speech
from .hashing import Array, Substrings, combine, key
from .knowledge import Knowledge
from .lexicon import Kind, Matches
from .tokens import Tokens, Units
from .usage import usage_bands

_WINDOW = (-2, -1, 0, 1, 2)
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu sigma tau omega"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii"

_Conjunctions = Iterator[tuple[str, *tuple[Array, ...]]]


class Block(NamedTuple):
    """Features of some units, such as the distinct words, so that each is scored only once.

    Unit `u` has `keys[bounds[u]:bounds[u + 1]]`, and token `t` has those of unit `units[t]`.
    """

    keys: Array
    bounds: Array
    units: Array


Feature = Block | Array
"""A block, or one key for each token."""


class Features:
    """The features of a batch of sentences."""

    def __init__(self, tokens: Tokens, knowledge: Knowledge) -> None:
        self._tokens, self._knowledge = tokens, knowledge
        self._matches = list(knowledge.lexicon.matches(tokens))
        self._type, self._starts, self._ends = _distinct(tokens, tokens.starts, tokens.ends)
        self._lower = tokens.lower(self._starts, self._ends)
        self._class = self._orthographic_classes()
        self._speech = parts_of_speech(knowledge.endings, tokens, self._starts, self._ends)

    def published(self) -> Iterator[Feature]:
        """Word, part of speech, orthographic class, affixes and dictionary, in a window of five.

        The paper's words are chunks here, so the window is laid over chunks as well as tokens.
        """
        tokens, chunks = self._tokens, self._tokens.chunks
        types, starts, ends = _distinct(tokens, chunks.starts, chunks.ends)
        of_tokens = _affixes(tokens, self._starts, self._ends)
        of_chunks = _affixes(tokens, starts, ends) | {
            "word": tokens.lower(starts, ends),
            "class": tokens.brief_shape(starts, ends),
            "speech": parts_of_speech(self._knowledge.endings, tokens, starts, ends),
        }
        flags = self._dictionary_flags()
        for offset in _WINDOW:
            yield self._neighbour(offset, of_tokens)
            keys = [key(f"chunk's {name} at {offset}", part) for name, part in of_chunks.items()]
            yield _block(keys, _at(types, offset)[chunks.of_token])
            yield key(f"dictionary at {offset}", _at(flags, offset))
            yield key(f"glued at {offset}", _at(tokens.glued, offset))

    def extended(self) -> Iterator[Feature]:
        """The window, with character n-grams, the sentence's words, and conjunctions."""
        tokens, starts, ends = self._tokens, self._starts, self._ends
        roles = self._knowledge.lexicon.roles(tokens, starts, ends)
        far = {"roles": roles, "suffix": tokens.lower(np.maximum(ends - 3, starts), ends)}
        near = far | {"shape": tokens.shape(starts, ends), "cased": tokens.cased(starts, ends)}
        for offset in _WINDOW:
            yield self._neighbour(offset, near if abs(offset) < 2 else far)
        yield self._character_ngrams()

        word, kind = self._lower[self._type], self._class[self._type]
        speech, role = self._speech[self._type], roles[self._type]
        outline = tokens.brief_shape(tokens.chunks.starts, tokens.chunks.ends)
        outline = outline[tokens.chunks.of_token]
        yield self._sentence_words(word, outline)
        for name, *parts in chain(
            self._of_neighbours(word, kind, speech),
            self._of_chunks(word, outline),
            self._of_phrases(word, kind, speech, role),
            self._of_names(word, kind, outline, role),
        ):
            yield key(name, *parts)

    def _neighbour(self, offset: int, more: dict[str, Array]) -> Block:
        columns = {"word": self._lower, "class": self._class, "speech": self._speech} | more
        keys = [key(f"{name} at {offset}", column) for name, column in columns.items()]
        return _block(keys, _at(self._type, offset))

    def _of_neighbours(self, word: Array, kind: Array, speech: Array) -> _Conjunctions:
        glue = (self._tokens.glued * 2 + _at(self._tokens.glued, 1)).astype(np.uint64)
        before, after = _at(word, -1), _at(word, 1)
        kind_before, kind_after = _at(kind, -1), _at(kind, 1)
        yield "glue word", glue, word
        yield "words before", before, word
        yield "words after", word, after
        yield "two before", _at(word, -2), before
        yield "two after", after, _at(word, 2)
        yield "words around", before, after
        yield "word before class", before, kind, glue
        yield "class word after", kind, after, glue
        yield "class before word", kind_before, word, glue
        yield "word class after", word, kind_after, glue
        yield "classes", kind_before, kind, kind_after, glue
        yield "speeches", _at(speech, -1), speech, _at(speech, 1)

    def _of_chunks(self, word: Array, outline: Array) -> _Conjunctions:
        chunks = self._tokens.chunks
        place, own = _places(chunks), chunks.of_token
        chunk = self._tokens.lower(chunks.starts, chunks.ends)
        before, after = _at(chunk, -1)[own], _at(chunk, 1)[own]
        opening, closing = word[chunks.first_token], word[_at(chunks.first_token, 1) - 1]
        yield "chunk", chunk[own], place
        yield "outline", outline, place
        yield "chunk before", before, place
        yield "chunk after", after, place
        yield "chunk before outline", before, outline
        yield "outline chunk after", outline, after
        yield "second chunk before", _at(chunk, -2)[own]
        yield "second chunk after", _at(chunk, 2)[own]
        yield "chunk opening", opening[own], place
        yield "chunk closing", closing[own], place
        yield "opening before", _at(opening, -1)[own]
        yield "closing after", _at(closing, 1)[own]

    def _of_phrases(self, word: Array, kind: Array, speech: Array, role: Array) -> _Conjunctions:
        """A phrase runs between punctuation and words that are neither nouns nor adjectives."""
        tokens, index = self._tokens, np.arange(len(word))
        mark = ~tokens.alphanumeric & ~(tokens.glued & _at(tokens.glued, 1))
        inside = ~(mark | ((speech > NOMINAL_CLASSES) & ~tokens.glued))
        after = np.minimum.accumulate(np.where(inside, index[-1], index)[::-1])[::-1]
        before = np.maximum.accumulate(index * ~inside)
        yield "head", word[after - 1] * inside
        yield "head role", role[after - 1] * inside, kind
        yield "before phrase", word[before] * inside, word[before - 1] * inside
        yield "after phrase", word[after] * inside, after - index == 1

    def _of_names(self, word: Array, kind: Array, outline: Array, role: Array) -> _Conjunctions:
        tokens, words = self._tokens, self._tokens.words
        gene = self._longest_matches(Kind.SYMBOL | Kind.ALIAS | Kind.PROTEIN)
        named = gene > 0
        shape = tokens.shape(words.starts, words.ends)[words.of_token]
        count, lower_case = usage_bands(self._knowledge.usage, tokens)
        yield "word shape", shape, _places(words)
        yield "gene", gene
        yield "gene shape", gene, shape
        yield "gene outline", named, gene & 3, outline, _places(tokens.chunks)
        yield "gene before", _at(gene, -1), kind
        yield "gene after", _at(gene, 1), kind
        yield "gene word before", named, _at(word, -1)
        yield "gene word after", named, _at(word, 1)
        yield "disease", self._longest_matches(Kind.DISEASE), kind
        yield "roles before", _at(role, -1) & 15, role & 15
        yield "roles after", role & 15, _at(role, 1) & 15
        yield "count", count, kind, named
        yield "lower case", lower_case, kind

    def _sentence_words(self, word: Array, outline: Array) -> Block:
        """The sentence's longer words, for tokens that are not plain lower-case words."""
        tokens = self._tokens
        kept = tokens.ends - tokens.starts > 3
        # A marker keeps every unit from being empty. Unit 0 has nothing else.
        kept[0] = kept[tokens.stop] = True
        bounds = np.append(0, np.cumsum(np.bincount(tokens.sentence[kept] + 1)))
        plain = outline == Substrings(np.array([ord("a")], np.uint8))(np.array(0), np.array([1]))
        return Block(key("in sentence", word[kept]), bounds, (tokens.sentence + 1) * ~plain)

    def _orthographic_classes(self) -> Array:
        tokens, starts, ends = self._tokens, self._starts, self._ends
        classes = combine("class", tokens.brief_shape(starts, ends), ends - starts == 1)
        for number, names in enumerate((_GREEK, _ROMAN)):
            listed = Tokens([names])
            for name in listed.lower(listed.starts, listed.ends)[2:-2]:
                classes[self._lower == name] = number
        return classes

    def _dictionary_flags(self) -> Array:
        """Bits for lying in a protein's name of 1, 2, or 3 or more words, and in a gene's of 1."""
        flags = np.zeros(len(self._tokens), np.intp)
        spaces = np.cumsum(~self._tokens.glued)
        for found in self._matches:
            extra = np.minimum(spaces[found.last] - spaces[found.first], 2)
            protein = found.kinds & Kind.PROTEIN.value > 0
            gene = (found.kinds & (Kind.SYMBOL | Kind.ALIAS).value > 0) & (extra == 0)
            match, token = ranges(found.first, found.last + 1)
            np.bitwise_or.at(flags, token, (protein << extra | gene << 3)[match])
        return flags

    def _longest_matches(self, wanted: Kind) -> Array:
        """For each token in a name: the name's kinds and length, and the token's place in it."""
        codes = np.zeros(len(self._tokens), np.uint64)
        for extra, matches in enumerate(self._matches):
            found = Matches(*(column[matches.kinds & wanted.value > 0] for column in matches))
            match, token = ranges(found.first, found.last + 1)
            place = (token == found.first[match]) * 2 + (token == found.last[match])
            code = (found.kinds[match].astype(np.intp) * 4 + min(extra, 2)) * 4 + place
            codes[token] = 0
            np.maximum.at(codes, token, code.astype(np.uint64))
        return codes

    def _character_ngrams(self) -> Block:
        tokens, units = self._tokens, self._tokens.words
        types, starts, ends = _distinct(tokens, units.starts, units.ends)
        unit, position = ranges(starts, np.minimum(ends, starts + 40))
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


def _affixes(tokens: Tokens, starts: Array, ends: Array) -> dict[str, Array]:
    affixes = {}
    for size in (1, 2, 3):
        affixes[f"prefix {size}"] = tokens.cased(starts, np.minimum(starts + size, ends))
        affixes[f"suffix {size}"] = tokens.cased(np.maximum(ends - size, starts), ends)
    return affixes


def _block(columns: list[Array], units: Array) -> Block:
    keys = np.column_stack(columns)
    return Block(keys.ravel(), np.arange(len(keys) + 1) * len(columns), units)


def _distinct(tokens: Tokens, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Numbers strings by their spelling, and gives where one of each starts and ends."""
    # Sorting hashes whose last bits are their positions is several times faster than `argsort`.
    bits = np.uint64(len(starts).bit_length())
    ordered = combine("spelling", tokens.cased(starts, ends)) >> bits << bits
    ordered |= np.arange(len(starts), dtype=np.uint64)
    ordered.sort()
    spelling = ordered >> bits
    position = (ordered - (spelling << bits)).astype(np.intp)
    is_new = np.append(True, spelling[1:] != spelling[:-1])
    types, example = np.empty(len(starts), np.intp), position[is_new]
    types[position] = np.cumsum(is_new) - 1
    return types, starts[example], ends[example]


def _places(units: Units) -> Array:
    """Whether each token opens its unit, and whether it ends it."""
    opens = np.zeros(len(units.of_token), np.uint64)
    opens[units.first_token] = 1
    return opens * 2 + _at(opens, 1)


def ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every number in the ranges, after the range that it is in."""
    lengths = stops - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (stops - np.cumsum(lengths))[owner]
