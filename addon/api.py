"""The public Python names. docs/interface.md describes them."""

from .dataset.generate.in_memory import make_sample
from .errors import InputError
from .plugins.questions import add_question
from .scoring.reward import compute_score, score_reply

__all__ = ["InputError", "add_question", "compute_score", "make_sample", "score_reply"]
