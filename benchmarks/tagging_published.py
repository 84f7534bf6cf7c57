"""The token-by-token and the structured SVM on BioCreative I: trained on train and test, scored
on round1. The bundled tagger has seen these sentences, so each row trains its own.
"""

import numpy as np
from markerlab.core.readers.dictionaries import read_dictionary
from markerlab.core.tagging import Tagger, score
from markerlab.core.tagging.biocreative import read_biocreative, read_tagged_words
from markerlab.core.tagging.endings import learn_endings
from markerlab.core.tagging.knowledge import Knowledge, gene_lexicon
from markerlab.core.tagging.training import Trainer, TrainingSettings

from benchmarks import DATA


def main():
    data = DATA
    corpus = data / "text" / "bc1"
    training = read_biocreative(corpus / "train") + read_biocreative(corpus / "test")
    scored = read_biocreative(corpus / "round1")
    proteins = read_dictionary(data / "dictionaries" / "swissprot_human_uniprot-all.tab.gz")
    exact, blind = gene_lexicon(proteins, "exact"), gene_lexicon(proteins)
    endings = learn_endings(read_tagged_words(corpus / "train" / "TAGGED_GENE_CORPUS.gz"))
    bundled = Tagger.default().model.knowledge  # learnt from no sentence of round1
    rows = (
        ("one-vs-rest", "Swiss-Prot, exact", Knowledge(exact, endings)),
        ("one-vs-rest", "Swiss-Prot, separator-blind", Knowledge(blind, endings)),
        ("pairwise", "Swiss-Prot, exact", Knowledge(exact, endings)),
        ("one-vs-rest", "Swiss-Prot, exact", Knowledge(exact)),
        ("one-vs-rest", "none", Knowledge(endings=endings)),
        ("one-vs-rest", "none", Knowledge()),
        ("structured", "Swiss-Prot, separator-blind", Knowledge(blind, endings)),
        ("structured", "the default, with word usage", bundled),
    )
    print("| SVM | Dictionary | Part of speech | Precision | Recall | Official F | Strict F |")
    print("|---|---|---|---|---|---|---|")
    for method, dictionary, knowledge in rows:
        trainer = Trainer(training, TrainingSettings(method), knowledge)
        model = trainer.fit(np.ones(len(training), bool), lambda share: None)
        found = Tagger(model, "").tag([sentence.text for sentence in scored])
        official, strict = score(scored, found), score(scored, found, strict=True)
        print(
            f"| {method} | {dictionary} | {'yes' if len(knowledge.endings.keys) else 'no'} | "
            f"{official.precision:.4f} | {official.recall:.4f} | {official.f:.4f} | "
            f"{strict.f:.4f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
