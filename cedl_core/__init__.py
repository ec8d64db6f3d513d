"""Descriptive clustering: documents in, clusters with readable labels out."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cedl_core.clustering import Clustering
    from cedl_core.coding.codebook import Code
    from cedl_core.coding.estimator import CodebookClassifier
    from cedl_core.coding.files import read_codebook
    from cedl_core.corpus import Corpus, read_corpus
    from cedl_core.estimators import CEDL, DKM, GeneticCoclustering, Lingo
    from cedl_core.runtime.errors import CedlError
    from cedl_core.settings import Settings

# NumPy and SciPy each bring an OpenBLAS, whose idle threads would spin and slow the other's.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
# ONNX Runtime and Hugging Face's clients report home unless told not to before they are imported.
# Every way in passes through here, a Dask worker's too.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

# Loaded on first use, so that `cedl --help` does not wait for NumPy.
_HOMES = {
    "CEDL": "estimators",
    "CedlError": "runtime.errors",
    "Clustering": "clustering",
    "Code": "coding.codebook",
    "CodebookClassifier": "coding.estimator",
    "Corpus": "corpus",
    "DKM": "estimators",
    "GeneticCoclustering": "estimators",
    "Lingo": "estimators",
    "Settings": "settings",
    "read_codebook": "coding.files",
    "read_corpus": "corpus",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
