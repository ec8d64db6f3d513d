"""How each method works and whom it is due to, as a methods section would put it."""

from collections.abc import Callable
from dataclasses import dataclass

from cedl_core.methods import Run


@dataclass(frozen=True)
class Account:
    name: str
    citation: str
    reference: str
    describe: Callable[[Run], str]


def _cedl(run: Run) -> str:
    settings, used = run.settings, run.clustering.resolved
    weights = {name: getattr(settings, name) for name in ("w1", "w2", "w3")}
    weighted = "".join(f", {name} = {each:g}" for name, each in weights.items() if each != 1)
    space = (
        f"Documents and {used['m']:,} candidate phrases were embedded in one space of "
        f"{used['l']:,} dimensions, from their first- and second-order neighbours "
        f"(h1 = {used['h1']:.3g}, h2 = {used['h2']:.3g}{weighted})."
    )
    if settings.seeds:
        return (
            f"{space} Clusters were found there around the seeds. A seed’s phrase named its "
            f"cluster, and the others were labelled from the texts (a = {settings.a:g})."
        )
    if settings.as_published:
        return (
            f"{space} They were partitioned by k-means, and each cluster was labelled with a "
            f"phrase chosen by closeness and Fisher discriminant score (a = {settings.a:g}). "
            "Clusters with like labels were merged and doubtful documents reallocated."
        )
    return (
        f"{space} {_partition(run)} Each cluster was labelled with wording from the texts, ranked "
        f"by closeness and distinctiveness (a = {settings.a:g})."
    )


def _partition(run: Run) -> str:
    from cedl_core.cedl.partition import TINY
    from cedl_core.cedl.small_topics import FINEST, offers_finest

    if len(run.features.landmarks) < max(TINY, 3 * run.clustering.resolved["k"]):
        return "Being few, the documents were grouped by average linkage of their similarities."
    is_finest = run.clustering.resolved["k"] >= FINEST and offers_finest(run.features)
    marked = " A rare word with scattered texts could get a cluster of its own." * is_finest
    return (
        "Clusters were found there by k-means and by merging finer clusters, and were refined "
        f"with a kernel ridge classifier; any that were too small were dissolved.{marked}"
    )


def _genetic(run: Run) -> str:
    settings, used = run.settings, run.clustering.resolved
    how = (
        "one co-cluster at a time, with a taboo list"
        if settings.as_published
        else "all co-clusters at once, with local search"
    )
    stopped = " The search was stopped early." if "stopped_at" in run.clustering.resolved else ""
    return (
        f"Documents and words were clustered together on their table (weighting: "
        f"{used['weighting']}) by a genetic algorithm that maximises Goodman and Kruskal’s τ_b, "
        f"{how} (population {used['population']:,}).{stopped} Each cluster was labelled with a "
        "term from its own words."
    )


def _dkm(run: Run) -> str:
    space = "tf-idf vectors" if run.settings.as_published else "a latent semantic space"
    return (
        f"k-means was run on {space}, and each centroid’s {run.settings.top_words:,} heaviest "
        f"words chose a label among the candidate phrases. {_allocation(run)}"
    )


def _lingo(run: Run) -> str:
    rotated = "" if run.settings.as_published else ", rotated by varimax,"
    return (
        f"The leading singular vectors of the tf-idf matrix{rotated} each chose a label among the "
        "candidate phrases and words; a document matched a label at a cosine above "
        f"{run.settings.snippet_threshold:g}. {_allocation(run)}"
    )


def _allocation(run: Run) -> str:
    rest = "formed a cluster of their own" if run.settings.as_published else "joined the closest"
    return f"Documents joined the labels that they matched; any that matched none {rest}."


ACCOUNTS = {
    "cedl": Account(
        "descriptive clustering in a co-embedded space",
        "Mu et al., 2016",
        "Mu, T., Goulermas, J. Y., Korkontzelos, I., & Ananiadou, S. (2016). Descriptive document "
        "clustering via discriminant learning in a co-embedded space of multilevel similarities. "
        "Journal of the Association for Information Science and Technology, 67(1).",
        _cedl,
    ),
    "genetic": Account(
        "genetic co-clustering",
        "Balbi et al., 2010",
        "Balbi, S., Miele, R., & Scepi, G. (2010). Clustering of documents from a two-way "
        "viewpoint. Proceedings of JADT 2010.",
        _genetic,
    ),
    "dkm": Account(
        "descriptive k-means",
        "Weiss, 2006",
        "Weiss, D. (2006). Descriptive clustering as a method for exploring text collections. "
        "PhD dissertation, Poznan University of Technology.",
        _dkm,
    ),
    "lingo": Account(
        "Lingo",
        "Osiński et al., 2004",
        "Osiński, S., Stefanowski, J., & Weiss, D. (2004). Lingo: Search results clustering "
        "algorithm based on singular value decomposition. Intelligent Information Processing and "
        "Web Mining, 359–368.",
        _lingo,
    ),
}
