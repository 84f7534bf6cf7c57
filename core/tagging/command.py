"""The command that trains and scores taggers."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from ..errors import InputError
from ..genes import GeneDictionary
from ..readers.abstracts import read_abstracts
from ..readers.dictionaries import read_dictionary
from ..readers.source import Source
from ..text import counted
from .biocreative import read_biocreative, read_tagged_words
from .corpus import Sentence, score
from .endings import learn_endings
from .knowledge import Knowledge, gene_lexicon
from .labelled import read_labelled
from .lexicon import Lexicon, Matching
from .model import Method
from .tagger import Tagger
from .usage import learn_usage

_BUNDLED, _NONE = "bundled", "none"


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m markerlab.core.tagging", description=__doc__)
    commands = parser.add_subparsers(required=True)
    training = commands.add_parser("train", help="train a tagger and save it")
    scoring = commands.add_parser("score", help="score a tagger against labelled sentences")
    for command, run in ((training, _train), (scoring, _score)):
        command.set_defaults(run=run)
        command.add_argument(
            "corpus", nargs="+", type=Path, help="BIO or PubTator file, or BioCreative folder"
        )
        command.add_argument("--types", nargs="+", default=(), help="label types that mean a gene")
    scoring.add_argument("--tagger", type=Path, help="default: the bundled tagger")

    add = training.add_argument
    add("--output", type=Path, required=True, help="the tagger file to write")
    add("--force", action="store_true", help="replace that file if it exists")
    add("--method", choices=get_args(Method), default="structured")
    add("--dictionary", nargs="+", metavar="FILE", help="gene dictionaries, 'bundled' or 'none'")
    add("--matching", choices=get_args(Matching), help="default: separator-blind")
    add("--speech", metavar="FILE", help="word/TAG text to learn parts of speech from, or 'none'")
    add("--abstracts", nargs="+", metavar="FILE", help="to learn word usage from, or 'none'")
    add("--passes", type=int, default=25, help="of the structured SVM (default: 25)")
    add("--seed", type=int, default=0)
    return parser


def _train(options: argparse.Namespace) -> None:
    from .training import TrainingSettings, train

    output: Path = options.output
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output}: --output must name a file in a folder that exists.")
    if output.exists() and not options.force:
        raise InputError(f"{output}: it exists. Name another file, or add --force to replace it.")
    settings = TrainingSettings(options.method, options.passes, options.seed)
    tagger = train(_sentences(options), settings, knowledge=_knowledge(options), progress=_show)
    unfinished = output.with_name(f"{output.name}.part")
    try:
        unfinished.write_bytes(tagger.to_bytes())
        unfinished.replace(output)
    except OSError as error:
        raise InputError(f"{output}: it cannot be written ({error.strerror}).") from error
    print(f"{tagger.description}\nSaved as {output} ({output.stat().st_size / 1e6:.1f} MB).")


def _score(options: argparse.Namespace) -> None:
    path = options.tagger
    tagger = Tagger.from_bytes(Source(path).data, path.name) if path else Tagger.default()
    sentences = _sentences(options)
    found = tagger.tag([sentence.text for sentence in sentences])
    gold = sum(len(sentence.mentions) for sentence in sentences)
    print(f"{counted(len(sentences), 'text')}, {counted(gold, 'gene mention')}")
    print("Score     Precision  Recall      F")
    for name in ("Official", "Strict"):
        result = score(sentences, found, strict=name == "Strict")
        print(f"{name:<9} {result.precision:9.4f} {result.recall:7.4f} {result.f:6.4f}")


def _sentences(options: argparse.Namespace) -> list[Sentence]:
    sentences = []
    for path in options.corpus:
        read, notes = (
            (read_biocreative(path), []) if path.is_dir() else read_labelled(path, options.types)
        )
        sentences += read
        for note in notes:
            print(f"{path.name}: {note}", file=sys.stderr)
    return sentences


def _knowledge(options: argparse.Namespace) -> Knowledge:
    """What is not given is the bundled tagger's, which is opened only then."""

    def fallback(choice: object) -> Knowledge:
        return Knowledge() if choice in (_NONE, [_NONE]) else Tagger.default().model.knowledge

    names = options.dictionary or ([_BUNDLED] if options.matching else None)
    speech, abstracts = options.speech, options.abstracts
    return Knowledge(
        fallback(names).lexicon
        if names in (None, [_NONE])
        else _lexicon(names, options.matching or "separator-blind"),
        fallback(speech).endings
        if speech in (None, _NONE)
        else learn_endings(read_tagged_words(Path(speech))),
        fallback(abstracts).usage
        if abstracts in (None, [_NONE])
        else learn_usage([f"{one.title} {one.text}" for one in read_abstracts(*abstracts)]),
    )


def _lexicon(names: list[str], matching: Matching) -> Lexicon:
    tables = (
        GeneDictionary.default().genes if n == _BUNDLED else read_dictionary(n) for n in names
    )
    return gene_lexicon([gene for table in tables for gene in table], matching)


def _show(share: float) -> None:
    if sys.stderr.isatty():
        print(f"\rTraining: {share:.0%}", end="\n" * (share == 1), file=sys.stderr)
