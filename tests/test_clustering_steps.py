from core.clustering import ClusterSettings
from core.examples import load_example
from core.workspace import Cache, Study
from core.workspace.steps import clustering as clustering_steps


def recomputed(cache, action):
    before = cache.computed.copy()
    action()
    return {name.split(".")[1] for name in cache.computed - before}


def test_a_late_setting_recomputes_only_the_late_steps():
    cache, study = Cache(), Study.of(load_example("colon"))

    def change(k=2, study=study, **settings):
        return recomputed(
            cache, lambda: clustering_steps.heatmap(cache, study, ClusterSettings(**settings), k)
        )

    assert {"_preprocessed", "cluster_map", "heatmap"} <= change()
    assert change() == set()
    assert change(k=3) == {"heatmap"}
    assert "cluster_map" not in change(study=study.changed(label=None))
    assert change(method="ward") == {"heatmap", "cluster_map"}
    assert change(features=50) == {"heatmap", "cluster_map", "variable_features", "feature_tree"}
