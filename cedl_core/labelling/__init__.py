"""Labels, for every method and edit. `selection.label_clusters` is the way in.

It scores the candidate phrases (`scores`), narrows them down (`funnel`), joins the best into labels
(`selection`), finds the parts of a mixed cluster (`mixture`) and adds further phrases (`clusters`).
`usage` negates each as the cluster does, `coverage` counts who says a label, and `support` keeps
documents from under a label that has nothing to do with them. `merging` labels a merge.
"""
