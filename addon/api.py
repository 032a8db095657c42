"""The public Python names. docs/interface.md describes them."""

from .dataset.generate.curriculum import Curriculum
from .dataset.generate.in_memory import make_pair, make_sample
from .errors import InputError
from .plugins.questions import add_question
from .scoring.reward import compute_score, score_reply

__all__ = ["Curriculum", "InputError", "add_question", "compute_score", "make_pair", "make_sample", "score_reply"]
