"""The scene families. Each folder holds one family's scenes, questions, options and checks."""

from ..tasks.registry import add_family
from .carousel.questions import QUESTIONS as CAROUSEL_QUESTIONS
from .custom.questions import QUESTIONS as CUSTOM_QUESTIONS
from .fixture.questions import QUESTIONS as FIXTURE_QUESTIONS
from .pile.questions import QUESTIONS as PILE_QUESTIONS
from .stack.questions import QUESTIONS as STACK_QUESTIONS

add_family(FIXTURE_QUESTIONS)
add_family(CAROUSEL_QUESTIONS)
add_family(PILE_QUESTIONS)
add_family(STACK_QUESTIONS)
add_family(CUSTOM_QUESTIONS)

# What `generate` makes when no task is named.
DEFAULT_TASKS = ("fixture.count", "carousel.count")
