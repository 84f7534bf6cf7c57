"""The gene tagger: accuracy of the bundled model, speed beside python-crfsuite, and start-up."""

import re
import subprocess
import sys
import tempfile
import time

import numpy as np
import pycrfsuite
from markerlab.core.readers.abstracts import read_abstracts
from markerlab.core.tagging import Mention, Tagger, score, split_sentences
from markerlab.core.tagging.biocreative import read_biocreative
from markerlab.core.tagging.labelled import read_labelled
from markerlab.core.tagging.tagger import DEFAULT_FILE

from benchmarks import DATA

TOKEN = re.compile(r"[^\W_]+|\S")
FIRST_TAG = "from markerlab.core.tagging import Tagger; Tagger.default().tag(['TP53 is mutated.'])"


class Crf:
    """python-crfsuite with the usual features: words, shapes, affixes and case."""

    def __init__(self, sentences, folder):
        trainer = pycrfsuite.Trainer(verbose=False)
        trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100})
        for sentence in sentences:
            tokens = list(TOKEN.finditer(sentence.text))
            labels = [self.label(token.start(), sentence.mentions) for token in tokens]
            trainer.append(self.features(tokens), labels)
        trainer.train(f"{folder}/crf")
        self.tagger = pycrfsuite.Tagger()
        self.tagger.open(f"{folder}/crf")

    @staticmethod
    def label(at, mentions):
        return next(
            ("B" if at == start else "I" for start, end in mentions if start <= at < end), "O"
        )

    @staticmethod
    def features(tokens):
        words = [token[0] for token in tokens]
        shapes = [
            re.sub(r"\d+", "0", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", w))) for w in words
        ]
        lower = ["", "", *(word.lower() for word in words), "", ""]
        shapes = ["", "", *shapes, "", ""]
        return [
            [
                *(f"w{step}={lower[at + step]}" for step in range(5)),
                *(f"s{step}={shapes[at + step]}" for step in range(5)),
                *(f"p{size}={word[:size]}" for size in (1, 2, 3, 4)),
                *(f"e{size}={word[-size:]}" for size in (1, 2, 3, 4)),
                f"before={lower[at + 1]} {lower[at + 2]}",
                f"after={lower[at + 2]} {lower[at + 3]}",
                f"case={word.isupper()}{word.istitle()}{word.isdigit()}",
            ]
            for at, word in enumerate(words)
        ]

    def tag(self, texts):
        return [list(self.mentions(text)) for text in texts]

    def mentions(self, text):
        for start, end in split_sentences(text):
            tokens = list(TOKEN.finditer(text, start, end))
            for run in re.finditer("[BI]I*", "".join(self.tagger.tag(self.features(tokens)))):
                yield Mention(tokens[run.start()].start(), tokens[run.end() - 1].end(), 1)


def overlap_f(texts, found):
    def share(spans, others):
        pairs = zip(spans, others, strict=True)
        return np.mean([any(a[0] < b[1] and b[0] < a[1] for b in y) for x, y in pairs for a in x])

    gold = [text.mentions for text in texts]
    return 2 / (1 / share(gold, found) + 1 / share(found, gold))


def speeds(tagger, texts):
    """Abstracts a second by the clock, and a second of processor time over all threads."""
    clock, processor = time.perf_counter(), time.process_time()
    tagger.tag(texts)
    seconds = time.perf_counter() - clock, time.process_time() - processor
    return " | ".join(f"{len(texts) / spent:,.0f}" for spent in seconds)


def first_tag_seconds():
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", FIRST_TAG], check=True)
    return time.perf_counter() - start


def print_calibration(sentences, found):
    pairs = zip(sentences, found, strict=True)
    chances, right = np.array([(m.probability, s.accepts(m[:2])) for s, ms in pairs for m in ms]).T
    print("\n| Probability | Mentions | Mean probability | Share accepted |\n|---|---|---|---|")
    bands = np.digitize(chances, (0.6, 0.8, 0.9, 0.97))
    for band, name in enumerate(("under 0.6", "to 0.8", "to 0.9", "to 0.97", "above")):
        rows = bands == band
        print(f"| {name} | {rows.sum()} | {chances[rows].mean():.3f} | {right[rows].mean():.3f} |")


def main():
    text = DATA / "text"
    test = read_biocreative(text / "bc2gm" / "test")
    # Whole abstracts, labelled under other rules than BioCreative's.
    other, _ = read_labelled(text / "formats" / "pubtator" / "BioRED_Test.PubTator.gz")
    abstracts = [one.passage for one in read_abstracts(text / "abstracts_2021.jsonl.gz")]
    with tempfile.TemporaryDirectory() as folder:
        crf = Crf(read_biocreative(text / "bc2gm" / "train"), folder)

    print("| | BC2GM F | Strict F | BioRED exact F | Overlap F | Abstracts/s | /CPU s |")
    print("|---|---|---|---|---|---|---|")
    for name, tagger, every in (("markerlab", Tagger.default(), 1), ("python-crfsuite", crf, 10)):
        found, elsewhere = (tagger.tag([s.text for s in corpus]) for corpus in (test, other))
        print(
            f"| {name} | {score(test, found).f:.4f} | {score(test, found, strict=True).f:.4f} | "
            f"{score(other, elsewhere).f:.3f} | {overlap_f(other, elsewhere):.3f} | "
            f"{speeds(tagger, abstracts[::every])} |"
        )
    print_calibration(test, Tagger.default().tag([sentence.text for sentence in test]))
    seconds = np.median([first_tag_seconds() for _ in range(3)])
    print(f"\nFirst tag, from starting Python: {seconds:.2f} s")
    print(f"Model file: {DEFAULT_FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
