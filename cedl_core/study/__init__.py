"""A corpus with its runs and edits: change it, steer it, grow it, save it."""

from cedl_core.answers.statements import into_statements, is_statements
from cedl_core.corpus.duplicates import Repeats
from cedl_core.corpus.passages import (
    DOCUMENT_NUMBER,
    PASSAGE_NUMBER,
    document_mix,
    document_names,
    has_long_documents,
    into_passages,
    is_passages,
)
from cedl_core.study.additions.growth import add_documents, as_added, assign
from cedl_core.study.answers import choose_base, choose_rating, respondents_of
from cedl_core.study.coding.assessment import assess
from cedl_core.study.coding.proposals import propose_codes
from cedl_core.study.coding.review import Review
from cedl_core.study.coding.start import code, codebook_of, share_codebook
from cedl_core.study.edits.base import Edit
from cedl_core.study.edits.clustering import DUPLICATE, NEW, SET_ASIDE, EditedClustering
from cedl_core.study.edits.of_clusters import Ban, Define, Merge, Rename, RenameTheme
from cedl_core.study.edits.of_rows import AlsoIn, MakeCluster, Move, SetAside
from cedl_core.study.edits.quotes import ChangeQuotes
from cedl_core.study.edits.split import Split
from cedl_core.study.levels import change_level
from cedl_core.study.model import Study
from cedl_core.study.opinions import choose_asked_for, correct_sentiment, drivers_of, opinions_of
from cedl_core.study.questions import open_question, questions_of
from cedl_core.study.runs import StudyRun
from cedl_core.study.splitting import cluster_rows, split
from cedl_core.study.steering import refit, seed_examples, seeded, study_of
from cedl_core.study.storage.file import SUFFIX, open_study, save_study, study_bytes
from cedl_core.study.storage.store import StudyInfo, StudyStore
from cedl_core.study.suggestion import suggest_cluster
