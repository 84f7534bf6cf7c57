"""Honest accuracy. This is the only code that splits samples into training and test."""

from .comparison import Comparison, compare
from .confounding import Confounding, confounding
from .crossvalidation import cross_validate
from .duplicates import near_duplicate_groups
from .features import FoldInput
from .folds import EACH_SAMPLE, FoldPlan, find_patients, patient_column, plan_folds
from .methods import DEFAULT_METHODS, METHODS, make_method

__all__ = [
    "DEFAULT_METHODS",
    "EACH_SAMPLE",
    "METHODS",
    "Comparison",
    "Confounding",
    "FoldInput",
    "FoldPlan",
    "compare",
    "confounding",
    "cross_validate",
    "find_patients",
    "make_method",
    "near_duplicate_groups",
    "patient_column",
    "plan_folds",
]
