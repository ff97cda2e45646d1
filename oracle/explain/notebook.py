"""What a notebook shows for an answer or an explanation, for embedding in pages of one's own."""

from oracle.answer.display import answer_html, explanation_html

__all__ = ["answer_html", "explanation_html"]
