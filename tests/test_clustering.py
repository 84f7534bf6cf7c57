import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cosine, pdist, squareform
from scipy.stats import spearmanr

from core.clustering import AS_PUBLISHED, DISTANCES, branches, cut_tree, linkage, pairwise_distances
from core.errors import InputError
from core.examples import load_example
from core.expression import Preprocessor, most_variable

VALUES = np.random.default_rng(0).normal(size=(31, 12))


@pytest.mark.parametrize("method", ["average", "complete", "single"])
@pytest.mark.parametrize("distance", ["correlation", "cosine", "euclidean"])
def test_trees_are_scipys(distance, method):
    assert linkage(VALUES, distance, method) == pytest.approx(
        hierarchy.linkage(VALUES, method, distance)
    )


def test_spearman_ward_and_the_published_form():
    spearman = squareform(1 - spearmanr(VALUES, axis=1).statistic, checks=False)
    assert linkage(VALUES, "spearman")[:, 2] == pytest.approx(hierarchy.average(spearman)[:, 2])
    unit = VALUES / np.linalg.norm(VALUES, axis=1, keepdims=True)
    assert linkage(VALUES, "cosine", "ward") == pytest.approx(hierarchy.ward(unit))
    assert linkage(VALUES, *AS_PUBLISHED) == pytest.approx(
        hierarchy.single(pdist(VALUES, "correlation") / 2)
    )


def test_context_rank_follows_its_definition():
    contexts = np.zeros((31, 31))
    for item, distances in enumerate(squareform(pdist(VALUES, "correlation"))):
        for rank, neighbour in enumerate(np.argsort(distances), start=1):
            contexts[item, neighbour] = max(0, 16 - rank)
    expected = np.array([[cosine(a, b) for b in contexts] for a in contexts])
    assert pairwise_distances(VALUES, "context-rank") == pytest.approx(expected, abs=1e-12)


@given(st.integers(0, 10_000), st.sampled_from(list(DISTANCES)), st.integers(2, 12))
def test_any_cut_has_k_adjacent_clusters_despite_ties_copies_and_constant_rows(seed, distance, k):
    values = np.random.default_rng(seed).integers(2, size=(12, 3))
    tree = linkage(values, distance)
    along = cut_tree(tree, k).clusters[hierarchy.leaves_list(tree)]
    assert hierarchy.is_valid_linkage(tree)
    assert (along[0], along[-1]) == (1, k)
    assert set(np.diff(along)) <= {0, 1}


def test_the_layout_is_scipys_dendrogram():
    tree = linkage(VALUES)
    drawn = hierarchy.dendrogram(tree, no_plot=True)
    expected = [
        ((x[0] - 5) / 10, y[0], (x[3] - 5) / 10, y[3], y[1])
        for x, y in zip(drawn["icoord"], drawn["dcoord"], strict=True)
    ]
    assert np.array(sorted(map(tuple, branches(tree)))) == pytest.approx(np.array(sorted(expected)))


def test_context_rank_finds_the_leukemias_where_the_published_form_chains():
    data = load_example("leukemia")
    values = Preprocessor().fit_transform(data.values)
    values = values[:, most_variable(values, 1000)]
    assert cut_tree(linkage(values), 2).agreement(data.labels("class")) > 0.7
    assert cut_tree(linkage(values, *AS_PUBLISHED), 2).sizes.min() == 1


def test_samples_without_a_class_are_clustered_but_not_counted_against_classes():
    cut = cut_tree(linkage([[0], [1], [10], [11], [50]], "euclidean"), 3)
    labels = pd.Series(["a", "a", "b", "b", None], dtype="str")
    assert sorted(cut.against(labels).to_numpy().tolist()) == [[0, 0], [0, 2], [2, 0]]
    assert cut.agreement(labels) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[1, 2]],), "2 or more rows"),
        (([[1, np.nan], [1, 2]],), "missing"),
        ((VALUES, "x"), "no distance"),
        ((VALUES, "cosine", "x"), "no linkage"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        linkage(*arguments)
