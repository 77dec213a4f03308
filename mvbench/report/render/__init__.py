"""The parts of a document, and their form in a terminal, Markdown, LaTeX, HTML and CSV."""
