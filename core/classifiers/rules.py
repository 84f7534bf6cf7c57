"""NNGE's boxes as rules short enough to read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dataset import Floats
from .nnge import NNGE, Box


@dataclass(frozen=True)
class Condition:
    column: int
    is_lower_bound: bool
    bound: float


@dataclass(frozen=True)
class Rule:
    label: str
    samples: int
    conditions: tuple[Condition, ...]


def readable_rules(model: NNGE, values: Floats, labels: NDArray[Any]) -> list[Rule]:
    """For each box, largest first, the few faces that keep out the other classes' samples.

    `values` and `labels` are those that the model was fitted to.
    """
    rules = [
        Rule(
            str(model.classes_[box.code]),
            len(box.members),
            _needed_faces(box, values[labels != model.classes_[box.code]], model.weights_),
        )
        for box in model.boxes_
    ]
    return sorted(rules, key=lambda rule: -rule.samples)


def _needed_faces(box: Box, outsiders: Floats, weights: Floats) -> tuple[Condition, ...]:
    """Greedily, the face that keeps out most of those left; on a tie, the most informative."""
    kept_out, bounds = np.c_[outsiders < box.low, outsiders > box.high], np.r_[box.low, box.high]
    information = np.tile(weights * np.ptp(np.vstack([box.low, box.high, outsiders]), 0) ** 2, 2)
    conditions = []
    while kept_out.any():
        face = int(np.lexsort((information, kept_out.sum(axis=0)))[-1])
        conditions.append(Condition(face % len(weights), face < len(weights), float(bounds[face])))
        kept_out = kept_out[~kept_out[:, face]]
    return tuple(conditions)
