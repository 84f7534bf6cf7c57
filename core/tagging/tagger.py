"""Finding gene and protein names in texts."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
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
_THREADS = min(os.cpu_count() or 1, 3)

_Batch = list[tuple[int, int, int]]
"""Sentences, as the number of their text, their start and their end."""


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
        return 80 * (len(self.model.weights.keys) + len(self.model.knowledge.lexicon.names.keys))

    def tag(self, texts: Iterable[str], progress: Progress | None = None) -> list[list[Mention]]:
        """The mentions in each text, in order. A text is a sentence, an abstract or more."""
        if isinstance(texts, str):
            raise InputError("tag() takes a list of texts. Put a single text in a list.")
        texts = list(texts)
        for number, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise InputError(f"Text {number} is {text!r:.40}, not text. Use '' for a blank.")
        found: list[list[Mention]] = []
        is_structured = self.model.method == "structured"
        for text, mentions in zip(texts, self._by_text(texts, progress), strict=True):
            found.append(reconcile(text, mentions) if is_structured else mentions)
        if progress:
            progress(1.0)
        return found

    def _by_text(self, texts: list[str], progress: Progress | None) -> Iterator[list[Mention]]:
        """The model's mentions, as soon as all of a text's sentences are done."""
        current: list[Mention] = []
        done = 0
        for batch, found in self._tagged_batches(texts):
            for (number, offset, _), mentions in zip(batch, found, strict=True):
                while done < number:
                    yield current
                    current, done = [], done + 1
                for start, end, probability in mentions:
                    current.append(Mention(offset + start, offset + end, probability))
            if progress:
                progress(done / len(texts))
        for _ in range(done, len(texts)):
            yield current
            current = []

    def _tagged_batches(self, texts: list[str]) -> Iterator[tuple[_Batch, list[list[Mention]]]]:
        """NumPy lets go of the interpreter, so a few batches are under way at a time."""

        def tagged(batch: _Batch) -> tuple[_Batch, list[list[Mention]]]:
            return batch, self.model.mentions([texts[n][start:end] for n, start, end in batch])

        with ThreadPoolExecutor(_THREADS) as pool:
            waiting: deque[Future[tuple[_Batch, list[list[Mention]]]]] = deque()
            for batch in _batches(texts):
                waiting.append(pool.submit(tagged, batch))
                if len(waiting) > _THREADS:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()


def _batches(texts: list[str]) -> Iterator[_Batch]:
    """Batches bound the memory in use."""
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
