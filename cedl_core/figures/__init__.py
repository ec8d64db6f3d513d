"""Results in, Plotly figures out. They work in a notebook too."""
