import csv
import io
import json
from dataclasses import replace

import numpy as np

from cedl_core.corpus import corpus_from_texts
from cedl_core.evaluation.breakdowns import wording
from cedl_core.export.findings import Findings
from cedl_core.export.methods_text import methods_paragraph
from cedl_core.settings import Seed
from cedl_core.study import add_documents, into_passages, refit
from cedl_core.text.embeddings import projection
from tests.export.studies import clustered, exported, study_with
from tests.planted import planted

TEXTS = planted((20, 20, 20))[0]
SIGNS = (
    "24 words", "estimated", "naive Bayes", "we added", "1 seed", "duplicate",
    "passages", "footer", "Identical", "doubtful", "w1 = ",
)  # fmt: skip


def told(study):
    paragraph = methods_paragraph(Findings.of(study))
    return {sign for sign in SIGNS if sign in paragraph}


def fitted(texts=TEXTS, **settings):
    return clustered(corpus_from_texts(texts), **settings)


def test_only_the_steps_that_applied_are_told():
    footer = "This message was sent by our friendly mailing robot on behalf of the owner."
    assert told(fitted()) == set()
    assert told(fitted(landmarks=45)) == set()
    assert told(fitted(landmarks=30)) == {"naive Bayes"}
    assert told(fitted([f"{text}. {footer}" for text in TEXTS])) == {"footer"}
    assert told(fitted(w1=2.0, seeds=(Seed("", (TEXTS[0],)),))) == {"1 seed", "w1 = "}
    long = corpus_from_texts([" ".join(planted((60, 60))[0])])
    assert told(clustered(into_passages(long), k=2)) >= {"passages"}


def test_the_seeds_of_a_refit_are_told():
    study = fitted()
    refit(study, [], replace(study.current.run.settings, seeds=(Seed("Mine", (TEXTS[0],)),)))
    assert "1 seed (“Mine” with 1 example)" in methods_paragraph(Findings.of(study))


def test_what_the_encoder_did_not_read_is_told(monkeypatch):
    assert told(fitted(words_only=False)) == set()
    assert told(fitted([*TEXTS, " ".join(TEXTS[:30:3])], words_only=False)) == {"24 words"}
    monkeypatch.setattr(projection, "_ENCODED_WORDS", 20)
    monkeypatch.setattr(projection, "_WORTH_PREDICTING", 5)
    assert "estimated" in told(fitted(words_only=False, landmarks=40))
    monkeypatch.setattr(projection, "_MOST_TOKENS", 5)
    assert "estimated" in told(fitted(words_only=False, landmarks=58))


def test_added_rows_are_told_apart_and_doubtful_ones_are_flagged():
    study = fitted()
    assert b"cluster_doubtful" not in exported(study, ".csv")
    add_documents(study, corpus_from_texts([f"{text} again" for text in TEXTS[:4]]))
    flagged = replace(study.current, doubtful=np.array([61]))
    study.change(lambda now: now.holding(flagged))
    paragraph = methods_paragraph(Findings.of(study))
    assert told(study) == {"we added", "doubtful"}
    assert "grouped 60 documents" in paragraph and "added 4 further documents" in paragraph
    rows = csv.DictReader(io.StringIO(exported(study, ".csv").decode("utf-8-sig")))
    assert [at for at, row in enumerate(rows) if row["cluster_doubtful"]] == [61]
    lines = map(json.loads, exported(study, ".jsonl").splitlines())
    assert [line["cluster_doubtful"] for line in lines][60:] == [False, True, False, False]
    assert exported(study, ".ris").count(b"doubtful") == 1


def test_duplicates_that_are_left_out_count_in_no_base():
    study = study_with({"text": TEXTS + TEXTS[:6], "team": ["a", "b"] * 33})
    study.leave_out_duplicates()
    findings = Findings.of(study, ["team"])
    (breakdown,) = findings.breakdowns
    assert (findings.base, findings.unplaced, breakdown.total) == (60, [], 60)
    assert "in none" not in wording.base_statement(breakdown)
    paragraph = methods_paragraph(findings)
    assert "left 6 duplicates out" in paragraph and "of 60 documents, and every" in paragraph
    assert exported(study, ".csv").count(b"(duplicate)") == 6
