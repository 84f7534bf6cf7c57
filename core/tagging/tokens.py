"""A batch of sentences as arrays of characters, tokens, words and chunks.

In `anti-CD4,` the tokens are `anti - CD 4 ,`, the words `anti - CD4 ,` and the chunks `anti-CD4 ,`.
"""

import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .hashing import Array, Subsequences, Substrings

# Two marker tokens stand between sentences, so that no window of features reaches across.
_GAP = " . . "
_MARKER, _FOREIGN, _SPACE = 1, 127, ord(" ")
_PLAIN = {"\u2018": "'", "\u2019": "'", "\u2032": "'", "\u201c": '"', "\u201d": '"', "\u2212": "-"}
_PLAIN |= {"\u200b": " ", "\u00df": "beta"}  # a sharp s is a common stand-in for a beta


_ASCII = [chr(code) for code in range(128)]
_PRINTABLE = np.array([ord(c) if c.isprintable() else _SPACE for c in _ASCII], np.uint8)
_LOWER = np.array([ord(c.lower()) for c in _ASCII], np.uint8)
_SHAPE = np.array(
    [
        ord("A" if c.isupper() else "a" if c.islower() else "0" if c.isdigit() else c)
        for c in _ASCII
    ],
    np.uint8,
)
_KIND = np.array([1 if c.isalpha() else 2 if c.isdigit() else 0 for c in _ASCII], np.uint8)
_CLAUSE_MARK = np.array([c in '.,;:()[]"?!' for c in _ASCII])


class Units(NamedTuple):
    """Words or chunks: their characters, their first tokens, and the unit of each token."""

    starts: Array
    ends: Array
    first_token: Array
    of_token: Array


class Tokens:
    """Sentences, folded to ASCII and split at every change between letters, digits and the rest.

    Sentence `i` holds the tokens from `first[i]` up to `stop[i]`.
    """

    def __init__(self, sentences: Sequence[str]) -> None:
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        self._offsets = np.cumsum(np.append(0, lengths) + len(_GAP))
        characters, self._origin = _folded(_GAP.join(["", *sentences, ""]))
        markers = np.searchsorted(self._origin, self._offsets - 2)
        characters[markers] = characters[markers - 2] = _MARKER
        self.characters = characters

        self._kind = kind = _KIND.take(characters)
        edge = (kind[1:] != kind[:-1]) | (kind[1:] == 0)
        solid = characters != _SPACE
        self.starts = np.flatnonzero(edge & solid[1:]) + 1
        self.ends = np.flatnonzero(edge & solid[:-1]) + 1
        self.glued = solid[self.starts - 1]
        self.alphanumeric = kind[self.starts] > 0
        after_markers = np.searchsorted(self.starts, markers) + 1
        self.first, self.stop = after_markers[:-1], after_markers[1:] - 2

        self._lowered, self._shapes = _LOWER.take(characters), _SHAPE.take(characters)
        self.cased = Substrings(characters)
        self.lower = Substrings(self._lowered)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def sentence(self) -> Array:
        """The sentence of each token. Markers count to the sentence before them."""
        return np.repeat(np.arange(-1, len(self.first)), np.diff([0, *self.first, len(self)]))

    @cached_property
    def words(self) -> Units:
        return self._units(self.glued & self.alphanumeric & np.roll(self.alphanumeric, 1))

    @cached_property
    def chunks(self) -> Units:
        before_space = ~np.roll(self.glued, -1)
        mark = _CLAUSE_MARK[self.characters[self.starts]]
        outer = mark & (before_space | ~self.glued | np.roll(mark & before_space, -1))
        return self._units(self.glued & ~outer & ~np.roll(outer, 1))

    @cached_property
    def shape(self) -> Substrings:
        """Hashes under which `Cdc25` and `Rad51` are equal."""
        return Substrings(self._shapes)

    @cached_property
    def brief_shape(self) -> Subsequences:
        """Hashes under which `Cdc25` and `Notch1` are equal."""
        kept = self._shapes != np.roll(self._shapes, 1)
        kept[self.starts] = True
        return Subsequences(self._shapes, kept)

    @cached_property
    def separator_blind(self) -> Subsequences:
        """Hashes under which `IL-2`, `il 2` and `IL2` are equal."""
        return Subsequences(self._lowered, self._kind > 0)

    def spans(self, first: Array, last: Array) -> tuple[Array, Array]:
        """Where runs of tokens start and end in their sentences as written."""
        offset = self._offsets[self.sentence[first]]
        return self._origin[self.starts[first]] - offset, self._origin[self.ends[last]] - offset

    def covering(self, sentence: Array, start: Array, end: Array) -> tuple[Array, Array]:
        """The first and last tokens that spans touch: the inverse of `spans`."""
        offset = self._offsets[sentence]
        return (
            np.searchsorted(self._origin[self.ends], start + offset, side="right"),
            np.searchsorted(self._origin[self.starts], end + offset) - 1,
        )

    def _units(self, continues: Array) -> Units:
        first = np.flatnonzero(~continues)
        last = np.append(first[1:], len(self)) - 1
        return Units(self.starts[first], self.ends[last], first, np.cumsum(~continues) - 1)


def _folded(text: str) -> tuple[Array, Array]:
    """ASCII codes with single spaces, and the position in `text` that each comes from."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    characters = _PRINTABLE.take(codes, mode="clip")
    origin = np.arange(len(codes), dtype=np.int32)
    if len(foreign := np.flatnonzero(codes > 127)):
        spellings = [_spelling(code) for code in codes[foreign].tolist()]
        counts = np.ones(len(codes), np.intp)
        counts[foreign] = [len(spelling) for spelling in spellings]
        origin = np.repeat(origin, counts)
        characters = characters[origin]
        characters[codes[origin] > 127] = np.frombuffer("".join(spellings).encode(), np.uint8)
    kept = np.append(True, (characters[1:] != _SPACE) | (characters[:-1] != _SPACE))
    return characters[kept], origin[kept]


@lru_cache(maxsize=4096)
def _spelling(code: int) -> str:
    """A character as MEDLINE wrote it before Unicode. It never spans two tokens."""
    character = chr(code)
    category = unicodedata.category(character)
    if character in _PLAIN:
        return _PLAIN[character]
    if character.isspace():
        return " "
    if category == "Pd":
        return "-"
    if category in ("Mn", "Cf"):
        return ""
    plain = "".join(c for c in unicodedata.normalize("NFKD", character) if not _is_accent(c))
    if category[0] != "S" and plain.isascii() and (len(plain) == 1 or plain.isalpha()):
        return plain
    name = unicodedata.name(plain[0], "") if plain else ""
    if name.startswith("GREEK") and category[0] == "L":
        letter = name.split()[-1].replace("LAMDA", "LAMBDA")
        return letter.capitalize() if plain.isupper() else letter.lower()
    return chr(_FOREIGN)


def _is_accent(character: str) -> bool:
    return unicodedata.category(character) == "Mn"
