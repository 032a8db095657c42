"""A plug-in with one question: scenetally generate -o left --plugin examples/left_half.py --task fixture.left_half"""

import scenetally


def in_left_half(trace):
    middle = trace["camera"]["width"] / 2
    if any(obj["bbox"][0] < middle < obj["bbox"][2] for obj in trace["objects"]):
        return None  # An object lies across the middle, so ask about another scene.
    return [obj for obj in trace["objects"] if obj["center"][0] < middle]


scenetally.add_question(
    "fixture.left_half",
    scenes="fixture.count",
    wordings=["How many {elements} are in the left half of the picture?", "Count the {elements} left of the middle."],
    select=in_left_half,
)
