import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.examples import load_example
from core.genes import GeneDictionary, ProbeIndex, annotate
from core.genes.search import jaro_similarity
from core.readers import read_dataset
from core.report.findings.genes import coverage_finding, search_finding
from core.text import filter_symbols


@pytest.fixture(scope="module")
def leukemia():
    return ProbeIndex(load_example("leukemia"))


def symbols(text):
    return [gene.symbol for gene in GeneDictionary.default().lookup(text)]


def test_the_24_published_scores_are_reproduced():
    path = Path(__file__).parent / "reference" / "published_context_similarity.tsv"
    table = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE)
    ours = [jaro_similarity(probe, [text])[0] for probe, text, _ in table.to_numpy()]
    assert len(ours) == 24
    assert ours == pytest.approx(list(table["score"]), abs=1e-9)


def test_an_official_symbol_beats_an_alias():
    assert symbols("TYMP") == ["TYMP", "SCO2"]


@pytest.mark.parametrize(
    ("typed", "symbol"),
    [
        ("ZNF127", "MKRN3"),
        (" cst3, ", "CST3"),
        ("Cystatin-C", "CST3"),
        ("IL 6", "IL6"),
        ("p53", "TP53"),
        ("TNF-\N{GREEK SMALL LETTER ALPHA}", "TNF"),
        ("ENSG00000101439.9", "CST3"),
        ("P01034", "CST3"),
        ("NaN", "SCN11A"),
    ],
)
def test_a_gene_is_found_however_it_is_typed(typed, symbol):
    assert symbols(typed)[0] == symbol


@pytest.mark.parametrize(
    ("keyword", "probe"),
    [
        ("MKRN3", "U19107_rna1_at"),
        ("cystatin c", "M27891_at"),
        ("m27891_AT", "M27891_at"),
        ("M27891", "M27891_at"),
        ("zyxn", "X95735_at"),
        ("myeloperox", "M19507_at"),
        ("amyloid angiopathy", "M27891_at"),
    ],
)
def test_the_right_probe_comes_first(leukemia, keyword, probe):
    assert leukemia.search(keyword).hits["probe"].iloc[0] == probe


def test_a_symbols_own_probe_precedes_that_of_a_gene_with_it_as_alias(make_data):
    features = pd.DataFrame({"symbol": ["SCO2", "TYMS", "TYMP"]}, index=["a", "b", "c"])
    hits = ProbeIndex(make_data(np.eye(3), features)).search("TYMP").hits
    assert list(hits["gene"][:2]) == ["TYMP", "SCO2"]
    assert list(hits["match"][:2]) == ["Official symbol", "Alias"]


def test_a_gene_that_is_not_measured_is_said_to_be_so(leukemia):
    assert "No probe here is known to measure TYMP" in search_finding(leukemia.search("TYMP"))


def test_data_without_names_is_searched_by_id():
    colon = ProbeIndex(load_example("colon"))
    assert not colon.has_names
    assert list(colon.search("hsa.13491").hits.index[:2]) == [1, 2]
    assert colon.search("MKRN3").hits.empty


@given(st.text(min_size=1, max_size=30).filter(str.strip), st.sampled_from(["cosine", "jaro"]))
def test_any_keyword_gives_distinct_probes_scored_from_0_to_1(leukemia, keyword, measure):
    hits = leukemia.search(keyword, measure).hits
    assert hits.index.is_unique
    assert hits["similarity"].between(0, 1).all()


def genes_of(ids, **columns):
    probes = annotate(pd.DataFrame(columns, index=ids), GeneDictionary.default())
    return [(probe.gene.symbol, probe.guessed) if probe.gene else None for probe in probes]


def test_genes_come_from_ids_accessions_and_descriptions_and_guesses_are_marked():
    assert genes_of(["ENSG00000101439.4", "TP53"]) == [("CST3", False), ("TP53", False)]
    assert genes_of(["X95735_at", "M27891_at"]) == [("ZYX", False), ("CST3", True)]
    assert genes_of(["F1", "F2", "F4", "F6", "F14"]) == [None] * 5
    given_symbols = ["X95735", "AI000001", "--Control", "Mouse1"]
    assert genes_of(list("1234"), symbol=given_symbols) == [
        ("ZYX", False),
        None,
        None,
        ("Mouse1", False),
    ]


def test_coverage_of_real_ensembl_counts(shared):
    probes = ProbeIndex(
        read_dataset(shared / "formats/rnaseq/gdc_versioned.htseq.counts.gz")
    ).probes
    assert probes[0].title == "TSPAN6 (ENSG00000000003.13)"
    assert coverage_finding(probes).startswith("Genes are known for")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"CEBPG protein (C/EBP), gamma"', ["CEBPG", "protein", "C/EBP", "gamma"]),
        (
            "G antigen 1 (GAGE-1) binds Ca(2+) ions.",
            ["G", "antigen", "1", "GAGE-1", "binds", "Ca(2+)", "ions"],
        ),
        ("Wilms' tumor's [WT1] 1.5 and/ or #2", ["Wilms", "tumor", "WT1", "1.5", "and", "or", "2"]),
    ],
)
def test_the_symbol_filter_keeps_names_and_offsets(text, words):
    assert filter_symbols(text).split() == words
    assert len(filter_symbols(text)) == len(text)
