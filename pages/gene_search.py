import streamlit as st

from core.report.findings.genes import coverage_finding, search_finding
from core.workspace.steps import clustering as clustering_steps
from core.workspace.steps import data as data_steps
from core.workspace.steps import genes as genes_steps
from pages.widgets import needs, output, session
from pages.widgets.text import finding, literal

MEASURES = {"cosine": "Cosine of all names", "jaro": "Jaro (as published)"}

st.title("Gene search")
study = needs.study("leukemia")
data, cache = study.data, session.workspace().cache
if data.mz is not None:
    needs.offer(f"{data.name} holds mass spectra, whose points are not genes.", "leukemia")

with st.spinner("Reading the gene names"):
    index = data_steps.probe_index(cache, data)
if not index.has_names:
    st.warning(
        literal(f"{data.name} has no gene names or descriptions, so it is searched by id."),
        icon=":material/label_off:",
    )

left, right = st.columns([3, 1])
typed = left.text_input(
    "Gene, alias, probe id or phrase" if index.has_names else "Probe id",
    placeholder="MKRN3, cystatin c, zyxin, cell cycle" if index.has_names else index.probes[0].id,
    icon=":material/search:",
    **session.remembered("keyword"),
).strip()
measure = right.selectbox(
    "Context similarity",
    list(MEASURES),
    format_func=MEASURES.__getitem__,
    help="The cosine compares the words and letter triples of the keyword and its synonyms with "
    "those of each probe. Jaro compares the keyword with the description, letter by letter.",
    **session.remembered("measure"),
)

if typed:
    with st.spinner("Searching"):
        result = genes_steps.search(cache, data, typed, measure)
    hits = result.hits
    finding(search_finding(result))
else:
    columns = clustering_steps.variable_features(cache, data_steps.prepared(cache, study).data, 50)
    hits = index.describe(data_steps.prepared(cache, study).kept[columns].tolist())
    finding("Until you search, these are the probes that vary most between the samples.")
if hits.empty:
    st.stop()

shown = hits.assign(gene=hits["gene"].mask(hits["guessed"], hits["gene"] + "?"))
order = ["probe", "gene", "match", "similarity", "description", "synonyms"]
shown = shown[[c for c in order if c in shown and (shown[c] != "").any()]].rename(
    columns=str.capitalize
)
event = output.table(
    shown,
    data,
    "Probes",
    height=min(35 * len(shown) + 38, 283),
    column_config={
        "Gene": st.column_config.TextColumn(help="A question mark: guessed from the description."),
        "Description": st.column_config.TextColumn(width=270),
        "Similarity": st.column_config.ProgressColumn(
            min_value=0, max_value=1, format="%.2f", width=110
        ),
    },
    on_select="rerun",
    selection_mode="single-row-required",
    key=session.key(f"hits_{typed}_{measure}", study),
)
column = int(hits.index[next(iter(event.selection.rows), 0)])
output.figure(genes_steps.expression(cache, study, column), data, "Expression by class")
st.caption(f"Select a row to plot its probe. {literal(coverage_finding(index.probes))}")
