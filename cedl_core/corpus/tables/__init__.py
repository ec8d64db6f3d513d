"""Tables of text cells: their headers, and what their columns hold."""
