"""The public Python names. docs/interface.md describes them."""

from .dataset.generate.curriculum import Curriculum
from .dataset.generate.in_memory import make_pair, make_sample
from .errors import InputError
from .plugins.questions import add_question
from .scoring.dialects.prompts import prompt_for
from .scoring.dialects.replies import reply_for
from .scoring.reward import score_reply
from .scoring.trainers import compute_score, easyr1_reward, trl_reward

__all__ = [
    "Curriculum",
    "InputError",
    "add_question",
    "compute_score",
    "easyr1_reward",
    "make_pair",
    "make_sample",
    "prompt_for",
    "reply_for",
    "score_reply",
    "trl_reward",
]
