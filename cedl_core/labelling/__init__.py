"""Labels, for every method and edit. `selection.label_clusters` is the way in.

It scores the candidate phrases and narrows them down (`funnel`), chooses all the labels
together (`selection`) and adds further phrases (`clusters`). `usage` spells and negates each as the
cluster does, and `support` keeps documents from under a label that has nothing to do with them.
"""
