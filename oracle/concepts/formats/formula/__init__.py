"""The language of formulas: its tokens, its operators and its parser."""
