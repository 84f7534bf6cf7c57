"""Giving every method the same features, without letting the test samples choose them."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..classifiers.entropy import information_gain
from ..dataset import Floats, Integers
from ..errors import InputError
from ..text import listed
from .baselines import f_test
from .design import FeatureChoice
from .features import FoldInput
from .folds import FoldPlan

FEWEST_TO_RECOGNISE = 5
OWN_MARKER_SHARE = 0.8
FEWEST_IN_A_WHOLE_TABLE = 1000


class FoldFeatures:
    """One fold's training and held-out features. `train` and `test` are rows of the data."""

    def __init__(self, source: FoldInput, train: Integers, test: Integers, codes: Integers) -> None:
        self._source, self._train, self._test, self._codes = source, train, test, codes

    def chosen(self, choice: FeatureChoice) -> tuple[Floats, Floats]:
        if choice.listed:
            return self._listed(choice.listed)
        if choice.count is None:
            return self._all
        columns = np.sort(self._best_first[: choice.count])
        return self._all[0][:, columns], self._all[1][:, columns]

    @cached_property
    def _all(self) -> tuple[Floats, Floats]:
        return self._source.learn(self._train, self._test)

    @cached_property
    def _best_first(self) -> Integers:
        return np.argsort(-information_gain(self._all[0], self._codes), kind="stable")

    def _listed(self, ids: tuple[str, ...]) -> tuple[Floats, Floats]:
        data, fitted = self._source.data, self._source.preprocessor()
        training = fitted.fit_transform(data.values[self._train])
        wanted = data.features.index[fitted.kept_].isin(ids)
        if not wanted.any():
            raise InputError("No listed feature passes the filters under Upload, Preparation.")
        return training[:, wanted], fitted.transform(data.values[self._test])[:, wanted]


def fair_choice(source: FoldInput, plan: FoldPlan, choice: FeatureChoice) -> FeatureChoice:
    """`choice`, but a list that may come from these samples' classes gives way to its length.

    That holds for a list said to be independent too, if it is plainly these samples' own top.
    """
    if not choice.listed:
        return choice
    if source.spectra:
        raise InputError("Raw spectra get their peaks afresh in each fold, so none can be listed.")
    ids = source.data.features.index
    if unknown := pd.Index(choice.listed).difference(ids).tolist():
        raise InputError(f"{source.data.name} has no feature with the id {listed(unknown)}.")
    count = int(ids.isin(choice.listed).sum())
    if choice.independent and not _is_own_top(source, plan, choice.listed):
        return choice
    return FeatureChoice(count)


def looks_preselected(source: FoldInput, plan: FoldPlan) -> bool:
    """Whether the table is short, and nearly every feature in it differs between the classes."""
    if not 2 * FEWEST_TO_RECOGNISE <= source.data.values.shape[1] < FEWEST_IN_A_WHOLE_TABLE:
        return False
    values = source.learn(plan.rows, plan.rows[:1])[0]
    return bool(np.mean(f_test(values, plan.codes)[1] < 0.05) >= 0.9)


def _is_own_top(source: FoldInput, plan: FoldPlan, ids: tuple[str, ...]) -> bool:
    fitted = source.preprocessor()
    statistics = f_test(fitted.fit_transform(source.data.values[plan.rows]), plan.codes)[0]
    on_list = source.data.features.index[fitted.kept_].isin(ids)
    length = int(on_list.sum())
    if not FEWEST_TO_RECOGNISE <= length <= len(on_list) / 10:
        return False
    return bool(on_list[np.argsort(-statistics)[: 2 * length]].sum() >= OWN_MARKER_SHARE * length)
