"""The cluster and phrase on show on Labels."""

from dataclasses import replace

import numpy as np

from cedl_core.settings import Settings
from cedl_core.study import Merge
from tests.dashboard_driver import open_page, reload, session_of, settle, widget
from tests.planted import planted

TEXTS = planted()[0]
PAPER = Settings(k=3, preset="paper")


def renumbered(run, numbers):
    """The same clusters in another order, as when a change of `a` moves a few documents."""
    fit, numbers = run.clustering, np.array(numbers)
    clusters = [replace(fit.clusters[old], number=new) for new, old in enumerate(numbers.argsort())]
    funnels = {int(numbers[old]): funnel for old, funnel in fit.trace.funnels.items()}
    fit = replace(fit, assignments=numbers[fit.assignments], clusters=tuple(clusters))
    return replace(run, clustering=replace(fit, trace=replace(fit.trace, funnels=funnels)))


def test_the_chosen_cluster_follows_its_documents_and_a_reload_shows_the_same():
    tab = open_page("labels", TEXTS, PAPER)
    study = session_of(tab).study
    widget(tab, "cluster").set_value(1).run()
    widget(tab, "phrase").set_value("quantum gravy").run()
    study.add(renumbered(study.current.run, [0, 2, 1]))
    assert widget(settle(tab), "cluster").value == 2

    again = reload(tab, "labels")
    assert (widget(again, "cluster").value, widget(again, "phrase").value) == (2, "quantum gravy")

    rows = study.clustering.rows_of(2)
    study.apply(Merge(clusters=(1, 2)))
    assert widget(settle(tab), "cluster").value == study.clustering.assignments[rows[0]] != 0
