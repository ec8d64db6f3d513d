"""Studies on disk: the file, what it holds, older formats, and the folder of saved studies."""
