"""Results in words for people: at a terminal, in a notebook, on a web page and in a spreadsheet."""
