"""A matrix clustered both ways, ready for a heat map."""

from dataclasses import dataclass

from scipy.cluster.hierarchy import leaves_list

from ..dataset import Floats, Integers
from .trees import Linkage

AS_PUBLISHED: tuple[str, Linkage] = ("published", "single")


@dataclass(frozen=True)
class ClusterSettings:
    features: int = 1000
    """How many of the most variable features to use."""
    distance: str = "context-rank"
    method: Linkage = "average"


@dataclass(frozen=True, eq=False)
class ClusterMap:
    """`values` holds all samples, and the data's `columns` that were clustered on."""

    fingerprint: str
    settings: ClusterSettings
    columns: Integers
    values: Floats
    sample_tree: Floats
    feature_tree: Floats

    @property
    def sample_order(self) -> Integers:
        return leaves_list(self.sample_tree)

    @property
    def feature_order(self) -> Integers:
        return leaves_list(self.feature_tree)

    @property
    def z_scores(self) -> Floats:
        """Features x samples, both in the order of their trees, standardised by feature."""
        standard: Floats = (self.values - self.values.mean(axis=0)) / self.values.std(axis=0)
        return standard[self.sample_order].T[self.feature_order]
