"""Turning one fold's samples into features, without learning from the held-out ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..dataset import Dataset, Floats, Integers
from ..expression import Preparation, Preprocessor
from ..spectra import clean_spectra


@dataclass(frozen=True, eq=False)
class FoldInput:
    """Data from which nothing has been learnt yet, and what each fold is to learn from it."""

    cached_by_fingerprint = True

    data: Dataset
    preparation: Preparation = field(default_factory=Preparation)
    genes: Sequence[str] | None = None

    @staticmethod
    def of(data: Dataset, preparation: Preparation | None = None) -> "FoldInput":
        return FoldInput(clean_spectra(data), preparation or Preparation())

    @property
    def fingerprint(self) -> str:
        return repr((self.data.fingerprint, self.preparation))

    def preprocessor(self) -> Preprocessor:
        return Preprocessor(self.preparation, self.genes)

    def learn(self, train: Integers, test: Integers) -> tuple[Floats, Floats]:
        """The features of the training rows and of the held-out rows of `data`."""
        fitted, values = self.preprocessor(), self.data.values
        return fitted.fit_transform(values[train]), fitted.transform(values[test])
