"""The HTML page, its figures and its phrases, from finished tables only."""
