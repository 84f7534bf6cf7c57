"""Finding gene and protein names in texts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from typing import ClassVar

from ..data import FOLDER
from ..errors import InputError
from ..progress import Progress
from .consistency import reconcile
from .corpus import Mention
from .model import Model
from .sentences import split_sentences
from .storage import dump, load

DEFAULT_FILE = FOLDER / "genes.tagger"
_BATCH_CHARACTERS = 800_000


@dataclass(frozen=True, eq=False)
class Tagger:
    """A trained tagger. `description` says how it was trained, and on what."""

    model: Model
    description: str
    name: str = "Tagger"

    cached_by_fingerprint: ClassVar[bool] = True

    @staticmethod
    @cache
    def default() -> "Tagger":
        """The bundled structured SVM, trained on BioCreative II."""
        return Tagger.from_bytes(DEFAULT_FILE.read_bytes(), "Bundled tagger")

    @staticmethod
    def from_bytes(data: bytes, name: str = "Tagger") -> "Tagger":
        tagger = Tagger(*load(data, name), name)
        vars(tagger)["fingerprint"] = sha256(data).hexdigest()  # spares packing it again
        return tagger

    def to_bytes(self) -> bytes:
        return dump(self.model, self.description)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(self.to_bytes()).hexdigest()

    @property
    def nbytes(self) -> int:
        """Roughly the memory in use, with the indexes that the first tagging builds."""
        return 60 * (len(self.model.weights.keys) + len(self.model.knowledge.lexicon.names.keys))

    def tag(self, texts: Iterable[str], progress: Progress | None = None) -> list[list[Mention]]:
        """The mentions in each text, in order. A text is a sentence, an abstract or more."""
        if isinstance(texts, str):
            raise InputError("tag() takes a list of texts. Put a single text in a list.")
        texts = list(texts)
        for number, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise InputError(f"Text {number} is {text!r:.40}, not text. Use '' for a blank.")
        found: list[list[Mention]] = [[] for _ in texts]
        for batch in _batches(texts):
            sentences = [texts[number][start:end] for number, start, end in batch]
            for (number, offset, _), mentions in zip(
                batch, self.model.mentions(sentences), strict=True
            ):
                for start, end, probability in mentions:
                    found[number].append(Mention(offset + start, offset + end, probability))
            if progress:
                progress(batch[-1][0] / len(texts))
        if self.model.method == "structured":
            found = list(map(reconcile, texts, found))
        if progress:
            progress(1.0)
        return found


def _batches(texts: list[str]) -> Iterator[list[tuple[int, int, int]]]:
    """Sentences as (text, start, end), in batches that bound the memory in use."""
    batch, size = [], 0
    for number, text in enumerate(texts):
        for start, end in split_sentences(text):
            batch.append((number, start, end))
            size += end - start + 5
            if size >= _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
