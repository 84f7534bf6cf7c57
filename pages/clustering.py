import pandas as pd
import streamlit as st

from core.clustering import AS_PUBLISHED, LINKAGES, ClusterSettings, cut_tree
from core.report.findings.clustering import clustering_finding
from core.workspace.steps import clustering as clustering_steps
from core.workspace.steps import data as data_steps
from pages.widgets import needs, output, session
from pages.widgets.settings import number
from pages.widgets.text import finding

DISTANCES = {
    "context-rank": "Context rank (RBHCA)",
    "published": "RBHCA as published",
    "correlation": "Pearson correlation",
    "spearman": "Spearman correlation",
    "cosine": "Cosine",
    "euclidean": "Euclidean",
}
MOST_CLUSTERS = 30

st.title("Clustering")
study = needs.study("leukemia", "colon")
data, cache = study.data, session.workspace().cache
labels = study.labels

with st.container(horizontal=True):
    distance = st.selectbox(
        "Distance between samples",
        list(DISTANCES),
        format_func=DISTANCES.__getitem__,
        help="Context rank calls two samples close when they rank the same other samples as near. "
        "As published, it is single linkage on (1 - r) / 2, which tends to split off outliers.",
        **session.remembered("distance"),
    )
    if distance == AS_PUBLISHED[0]:
        method = st.selectbox(
            "Linkage", AS_PUBLISHED[1:], format_func=str.capitalize, disabled=True
        )
    else:
        method = st.selectbox(
            "Linkage", LINKAGES, format_func=str.capitalize, **session.remembered("linkage")
        )
    count = number(
        "Features",
        2,
        5000,
        ClusterSettings.features,
        "features",
        "The most variable ones, chosen without the classes.",
    )
    most = max(2, min(MOST_CLUSTERS, len(labels)))
    k = number(
        "Clusters",
        2,
        most,
        min(max(2, labels.nunique()), most),
        session.key(f"k_{study.label}", study),
    )

settings = ClusterSettings(count, distance, method)
with st.spinner("Clustering"):
    result = clustering_steps.cluster_map(cache, data_steps.prepared(cache, study).data, settings)
    heatmap = clustering_steps.heatmap(cache, study, settings, k)
cut = cut_tree(result.sample_tree, k)

finding(clustering_finding(cut, labels))
output.figure(heatmap, data, "Heat map")
st.caption(
    "Features are ordered by correlation, with average linkage. The dashed line is the cut. "
    "Point at a row or at the class track to see its name."
)

clusters = pd.DataFrame({"Cluster": range(1, k + 1), "Samples": cut.sizes})
members = pd.DataFrame({"Sample": labels.index, "Cluster": cut.clusters})
if study.label:
    clusters = clusters.join(cut.against(labels).add_prefix("Class "), on="Cluster")
    members["Class"] = labels.to_numpy()
left, right = st.columns(2)
with left:
    st.subheader("Clusters against classes" if study.label else "Cluster sizes")
    output.table(clusters, data, "Clusters")
with right:
    st.subheader("Members")
    output.table(members.iloc[result.sample_order], data, "Cluster members", height=250)
