import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from core.errors import InputError
from core.tagging import Sentence, Tagger, score, to_bio, training
from core.tagging.biocreative import read_biocreative
from core.tagging.command import main
from core.tagging.decoding import ALLOWED, decode_sequences
from core.tagging.endings import learn_endings, parts_of_speech
from core.tagging.knowledge import Knowledge
from core.tagging.lexicon import Kind, Lexicon
from core.tagging.tokens import Tokens
from core.tagging.training import TrainingSettings, train

GENES = ["ABC1", "Fox2", "KLM7", "Rho3 kinase", "TUV4", "Wnt5 receptor", "XYZ9", "Hox8"]
FRAMES = ["Loss of {%s} slows growth.", "We found that {%s} binds DNA.", "Cells lacked {%s}."]


@pytest.fixture(scope="module")
def sentences(marked):
    plain = [f"We treated {count} patients for a year." for count in range(8)]
    return [*map(marked, plain), *(marked(f % gene) for f, gene in product(FRAMES, GENES))]


@pytest.fixture
def bio_file(tmp_path, sentences, as_mentions):
    path = tmp_path / "mine.bio"
    path.write_text(
        to_bio([s.text for s in sentences], [as_mentions(s.mentions) for s in sentences])
    )
    return str(path)


@pytest.mark.parametrize("method", ["structured", "one-vs-rest", "pairwise"])
def test_each_method_finds_new_names_and_repeats_itself(sentences, names, method):
    first, second = (
        train(sentences, TrainingSettings(method), knowledge=Knowledge()) for _ in "12"
    )
    assert first.to_bytes() == second.to_bytes()
    saved = Tagger.from_bytes(first.to_bytes())
    assert saved.fingerprint == first.fingerprint != Tagger.default().fingerprint
    text = "Loss of Qrs6 kinase slows growth. We treated 40 patients. Cells lacked DEF2."
    assert names(text, saved) == ["Qrs6 kinase", "DEF2"]
    # Five held-out mentions cannot justify certainty.
    assert all(0.5 < mention.probability < 0.97 for mention in saved.tag([text])[0])


@pytest.mark.parametrize("method", ["one-vs-rest", "pairwise"])
def test_a_corpus_whose_names_are_all_one_token_trains(marked, names, method):
    corpus = [marked(f % gene) for f in FRAMES for gene in ("actin", "myosin", "tubulin")]
    tagger = train(corpus, TrainingSettings(method), knowledge=Knowledge())
    assert names("Cells lacked actin.", tagger) == ["actin"]


def test_probabilities_come_from_held_out_sentences(marked):
    """Labels given at random can be learnt by heart, but not foreseen."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghijklmnop"), 6)) for _ in range(600)]
    corpus = [
        marked(f"See {{{word}}}." if n % 2 else f"See {word}.") for n, word in enumerate(words)
    ]
    tagger = train(corpus[:500], knowledge=Knowledge())
    assert score(corpus[:500], tagger.tag([s.text for s in corpus[:500]])).f > 0.95
    unseen = tagger.tag([s.text for s in corpus[500:]])
    assert np.mean([m.probability for ms in unseen for m in ms]) == pytest.approx(0.5, abs=0.12)


def test_the_structured_svm_beats_the_published_one_on_real_sentences(shared):
    corpus = read_biocreative(shared / "text" / "bc1" / "test")
    learnt, unseen = corpus[:800], corpus[800:]
    published, structured = (
        score(unseen, train(learnt, TrainingSettings(method, 10)).tag([s.text for s in unseen])).f
        for method in ("pairwise", "structured")
    )
    assert 0.6 < published < structured - 0.05


def test_viterbi_finds_the_best_of_all_paths():
    random = np.random.default_rng(0)
    tokens = Tokens(["a b c d", "a", "", "a b c"] * 5)
    scores, moves = random.normal(size=(len(tokens), 5)), random.normal(size=(5, 5))
    labels = np.zeros(len(tokens), int)
    for first, stop in zip(tokens.first, tokens.stop, strict=True):
        paths = np.array([(0, *path, 0) for path in product(range(5), repeat=stop - first)])
        totals = np.where(ALLOWED, moves, -np.inf)[paths[:, :-1], paths[:, 1:]].sum(axis=1)
        totals += scores[np.arange(first, stop), paths[:, 1:-1]].sum(axis=1)
        labels[first:stop] = paths[totals.argmax(), 1:-1]
    found = decode_sequences(tokens, scores.astype(np.float32), moves)
    wanted = re.finditer("12*3|4", "".join(map(str, labels)))
    assert list(zip(found.first, found.last + 1, strict=True)) == [run.span() for run in wanted]


@pytest.mark.parametrize(
    ("matching", "wanted"),
    [
        ("exact", {"il-2", "Tumor necrosis factor alpha"}),
        ("separator-blind", {"il-2", "IL2", "IL 2", "Tumor necrosis factor alpha"}),
    ],
)
def test_dictionary_matching_heeds_or_ignores_separators(matching, wanted):
    text = "il-2, IL2, IL 2, IL-23, Tumor necrosis factor alpha, tumor necrosis factor"
    names = {Kind.SYMBOL: ["IL-2", ""], Kind.PROTEIN: ["tumor necrosis factor alpha"]}
    tokens = Tokens([text, "alpha"])
    matches = Lexicon.of(names, matching).matches(tokens)
    spans = (zip(*tokens.spans(found.first, found.last), strict=True) for found in matches)
    assert {text[start:end] for group in spans for start, end in group} == wanted


def test_parts_of_speech_follow_endings_and_never_the_gene_tag():
    tagged = [("quickly", "RB"), ("binding", "VBG"), ("insulin", "NEWGENE")] * 3
    tokens = Tokens(["quickly slowly binding folding insulin"])
    classes = parts_of_speech(learn_endings(tagged), tokens, tokens.starts, tokens.ends)[2:-2]
    assert classes[0] == classes[1] != classes[2] == classes[3] != classes[4] == 0


def test_an_abstract_is_learnt_sentence_by_sentence(marked):
    parts = ["{Abc1} fell. ", "So did {vitamin D. Receptor} levels. ", "None rose."]
    assert list(marked("".join(parts)).split()) == [marked(part) for part in parts]


def test_unusable_training_input_is_refused(sentences, monkeypatch):
    with pytest.raises(InputError, match="at least 5 different sentences"):
        train(sentences[:10] * 9)
    with pytest.raises(InputError, match="has no name from 2 to 9"):
        train([*sentences, Sentence("short", ((2, 9),))])
    with pytest.raises(InputError, match="at least 1 pass"):
        TrainingSettings(passes=0)
    monkeypatch.setattr(training, "MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match="limit for training"):
        train(sentences)


def test_the_command_trains_on_a_bio_file_and_scores_against_it(bio_file, tmp_path, capsys):
    table, output = tmp_path / "uniprot.tsv", str(tmp_path / "mine.tagger")
    table.write_text("Entry\tProtein names\tGene Names\nP1\tRho3 kinase\tRHO3 RK3\n")
    options = ["--dictionary", str(table), "--matching", "exact", "--abstracts", "none"]
    assert main(["train", bio_file, "--output", output, *options]) == 0
    knowledge = Tagger.from_bytes(Path(output).read_bytes()).model.knowledge
    assert sum(len(found.first) for found in knowledge.lexicon.matches(Tokens(["rk3 RK-3"]))) == 1
    assert len(knowledge.usage.keys) == 0 < len(knowledge.endings.keys)
    assert main(["score", bio_file, "--tagger", output]) == 0
    printed = capsys.readouterr().out
    assert "32 texts, 24 gene mentions" in printed
    assert printed.splitlines()[-1].split() == ["Strict", "1.0000", "1.0000", "1.0000"]


def test_the_command_overwrites_nothing_and_names_what_is_wrong(bio_file, tmp_path, capsys):
    before = Path(bio_file).read_bytes()
    for arguments, message in (
        (["train", bio_file, "--output", bio_file], "it exists"),
        (["train", bio_file, "--output", str(tmp_path / "no" / "x")], "folder that exists"),
        (["score", str(tmp_path / "missing.bio")], "cannot be opened"),
        (["score", str(tmp_path)], "BioCreative folder"),
        (["score", bio_file, "--tagger", bio_file], "not a markerlab tagger"),
    ):
        assert main(arguments) == 1
        assert message in capsys.readouterr().err
    assert Path(bio_file).read_bytes() == before
