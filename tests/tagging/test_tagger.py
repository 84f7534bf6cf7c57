import subprocess
import sys
import textwrap
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.tagging import Mention, Sentence, Tagger, score, split_sentences
from core.tagging import tagger as tagger_module
from core.tagging.consistency import reconcile
from core.tagging.hashing import Table

ABSTRACT = (
    "Cystatin C (CST3) inhibits cathepsin B. We measured it in children with acute lymphoblastic "
    "leukemia (ALL) or acute myeloid leukemia (AML). CST3 was higher in AML than in ALL, and so "
    "was myeloperoxidase. p53 was not changed."
)
NAMES = ["Cystatin C", "CST3", "cathepsin B", "CST3", "myeloperoxidase", "p53"]
PIECES = [
    "TP53",
    "IL-2",
    "\u03b1",
    "\u0301",
    "\u00ad",
    "\ufb01",
    "\U0001f9ec",
    "\ud800",
    "\0",
    "\1",
]
TEXTS = st.lists(
    st.sampled_from([*PIECES, " ", " kinase", ". ", "\n", " (", ")", "\u0130"])
    | st.text(max_size=4)
).map("".join)


def test_a_whole_abstract_gives_its_genes_and_not_its_diseases(names):
    assert names(ABSTRACT) == NAMES


def test_ordinary_words_that_are_also_gene_names_are_left_alone(names):
    assert names("It was clear that we can set a limit on the impact of rest.") == []
    assert names("Patients with ALL and AML were treated for a year.") == []


def test_offsets_refer_to_the_text_as_written(names):
    text = "\U0001f9ec  Caf\u00e9 \ufb01ndings:\tTNF\u2011\u03b1 activates "
    text += "NF-\u03baB and\u00a0IL-1\u03b2."
    assert names(text) == ["TNF\u2011\u03b1", "NF-\u03baB", "IL-1\u03b2"]


def test_greek_letters_score_as_their_names_do():
    letter, spelt = Tagger.default().tag(["TGF-\u03b2 was raised.", "TGF-beta was raised."])
    assert letter[0].probability == pytest.approx(spelt[0].probability)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_text_gives_the_same_names(names, line_end):
    for width in range(60, 100, 3):
        wrapped = line_end.join(textwrap.wrap(ABSTRACT, width))
        assert [" ".join(name.split()) for name in names(wrapped)] == NAMES


def test_a_list_of_symbols_is_not_run_together(names):
    assert names("BRCA1\nTP53\nSTAT3\n") == ["BRCA1", "TP53", "STAT3"]


def test_batches_do_not_change_the_answer_and_report_progress(monkeypatch):
    texts = [ABSTRACT, "", "Insulin binds the insulin receptor", "  ", ABSTRACT[40:]]
    together = Tagger.default().tag(texts)
    monkeypatch.setattr(tagger_module, "_BATCH_CHARACTERS", 1)
    shares = []
    apart = Tagger.default().tag(iter(texts), shares.append)
    assert [len(found) for found in apart] == [len(found) for found in together]
    assert np.allclose(sum(apart, []), sum(together, []))  # noqa: RUF017
    assert shares == sorted(shares)
    assert (len(set(shares)), shares[-1]) == (4, 1)
    assert Tagger.default().tag([]) == []


@given(TEXTS)
def test_any_text_gives_ordered_mentions_inside_it(text):
    mentions = Tagger.default().tag([text])[0]
    assert all(0 <= m.start < m.end <= len(text) and 0 < m.probability < 1 for m in mentions)
    assert all(one.end <= other.start for one, other in pairwise(mentions))
    assert all(text[m.start : m.end] == text[m.start : m.end].strip() for m in mentions)


@pytest.mark.parametrize("texts", ["TP53", ["TP53", None], [float("nan")]])
def test_what_is_not_a_list_of_texts_is_refused(texts):
    with pytest.raises(InputError, match="text"):
        Tagger.default().tag(texts)


def test_tagging_loads_no_compiler():
    code = (
        "import sys; from core.tagging import Tagger; Tagger.default().tag(['TP53']);"
        "print({'numba', 'sklearn'} & set(sys.modules))"
    )
    root = Path(__file__).resolve().parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "It grew in E. coli, e.g. K12, by 2.5 vs. 1.0 (Fig. 2).",
            "p53 fell.",
            "mTOR rose?",
            "No.",
        ],
        ["Smith et al. (2001) gave vitamin D.", "\u03b2-Catenin moved."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


def test_a_title_without_a_full_stop_is_a_sentence():
    title = "Cystatin C in the acute leukemias of childhood and youth"
    assert split_sentences(f"{title}\n{ABSTRACT}")[0] == (0, len(title))


@given(TEXTS | st.sampled_from(["x" * 5000, "word " * 1500, " " * 3000 + "a" + " " * 3000 + "b"]))
def test_sentences_are_short_and_hold_all_the_text(text):
    pieces = [text[start:end] for start, end in split_sentences(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= 2000 and piece == piece.strip() for piece in pieces)


@pytest.mark.parametrize(
    ("tagged", "wanted"),
    [
        ("{tissue factor} (TF) rose. TF, not TFE.", "{tissue factor} ({TF}) rose. {TF}, not TFE."),
        ("septal defect (SD) and {SD}", "septal defect (SD) and SD"),
        ("{Zyx1} binds. Zyx1 and Zyx12 fold.", "{Zyx1} binds. {Zyx1} and Zyx12 fold."),
        ("{period} genes over a period", "{period} genes over a period"),
        ("{Ca(2+} pump at {rs1234}", "Ca(2+ pump at rs1234"),
    ],
)
def test_a_text_treats_each_name_alike(marked, as_mentions, tagged, wanted):
    sentence = marked(tagged)
    found = reconcile(sentence.text, as_mentions(sentence.mentions))
    assert found == as_mentions(marked(wanted).mentions)


@given(st.sets(st.integers(0, 40) | st.integers(2**32 - 40, 2**32 - 1)))
def test_a_table_answers_as_a_dictionary_does(keys):
    known = {key: row for row, key in enumerate(keys, 1)}
    table = Table.of(np.array(list(known), np.uint32), np.array(list(known.values()), int))
    asked = [*range(50), 2**31, *range(2**32 - 50, 2**32)]
    assert table[np.array(asked, np.uint32)].tolist() == [known.get(key, 0) for key in asked]


def test_the_official_score_accepts_alternatives_and_the_strict_one_does_not():
    sentence = Sentence("x" * 40, ((0, 9), (12, 15), (20, 25)), ((0, 4), (5, 9), (30, 33)))
    found = [[Mention(*span, 1) for span in [(0, 4), (5, 9), (12, 15), (20, 24), (30, 33)]]]
    official, strict = score([sentence], found), score([sentence], found, strict=True)
    assert (official.found, official.false, official.missed) == (2, 1, 1)
    assert (strict.found, strict.false, strict.missed) == (1, 4, 2)
    assert (strict.precision, strict.recall, strict.f) == pytest.approx((1 / 5, 1 / 3, 1 / 4))


def test_the_bundled_tagger_is_accurate_and_calibrated_on_biocreative(bc2gm_test):
    found = Tagger.default().tag([sentence.text for sentence in bc2gm_test])
    assert sum(len(sentence.mentions) for sentence in bc2gm_test) == 6331
    assert score(bc2gm_test, found).f >= 0.885
    assert score(bc2gm_test, found, strict=True).f >= 0.76
    pairs = zip(bc2gm_test, found, strict=True)
    rows = np.array(sorted((m.probability, s.accepts(m[:2])) for s, ms in pairs for m in ms))
    for fifth in np.array_split(rows, 5):
        assert fifth[:, 0].mean() == pytest.approx(fifth[:, 1].mean(), abs=0.04)
