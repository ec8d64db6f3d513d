"""Optional drafts of names, definitions and summaries, by a language model that the user runs."""

from cedl_core.drafts.drafting import Failure, draft_clusters
from cedl_core.drafts.server import ModelServer
from cedl_core.study.edits.drafts import AcceptDrafts, Draft
