"""How often each question is answered by a reader who skips a part of it. Exits 1 if any is over the limit."""

import argparse
import sys
from collections import Counter

from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.tasks.options import DEFAULT_SIZES, LEVELS, Options
from scenetally.addon.tasks.program import everything
from scenetally.addon.tasks.question import program_operands
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.requests import plan_sample, resolved

LIMIT = 0.35
# The first levels have so few answers that chance alone is near the limit.
ABOVE_CHANCE = 0.15
BELTS = ("inner", "outer")
FILTERS = {"belt": "belt", "color": "colour", "type": "type", "row": "line", "column": "line"}


def objects_of(plan, seed):
    """Retries move objects but never change them, so there is no need to draw the picture."""
    scene = plan.build(DEFAULT_SIZES[0], RandomStream(seed), 0)
    unseen = {"bbox": None, "center": None}
    objects = [{"id": it.id, "type": it.type, "color": it.color, **scene.places[it.id].keys} for it in scene.countable]
    return everything({"objects": [each | unseen for each in objects]})


def lazy_answers(question, objects, operands):
    def run(**changed):
        return question.program(objects, **operands | changed).answer

    def without(key):
        return question.program(objects, **{name: value for name, value in operands.items() if name != key}).answer

    key = "color" if "color" in question.name else "type"
    if "first" in operands:
        first, second, belt = operands["first"], operands["second"], objects.where(belt=operands["belt"])
        backward = run(first=second, second=first)
        yield "count the first kind only", len(belt.where(**{key: first}))
        yield "count the second kind only", len(belt.where(**{key: second}))
        yield "ignore the direction", run() + backward
        yield "go against the arrows", backward
        yield "ignore the belt", sum(run(belt=each) for each in BELTS)
    elif "start_id" in operands:
        backward = run(start_id=operands["end_id"], end_id=operands["start_id"])
        yield "ignore the direction", run() + backward
        yield "go against the arrows", backward
    elif "steps" in operands:
        yield "ignore the steps", run(steps=[])
        yield (
            "ignore the steps' colours",
            run(steps=[step | {"color": operands["color"]} for step in operands["steps"]]),
        )
        yield "ignore the colour", len(objects) + sum(step["change"] for step in operands["steps"])
    elif "source" in operands:
        staying = len(objects.where(belt=operands["destination"]))
        yield f"ignore the {FILTERS[key]}", without(key)
        yield "ignore the belt", staying + len(objects.where(**{key: operands[key]}))
        yield "ignore the move", staying
    elif "operation" in operands:
        inner, outer = (len(objects.where(belt=belt)) for belt in BELTS)
        yield "ignore the type", inner + outer if operands["operation"] == "total" else abs(inner - outer)
        yield "count one belt only", max(len(objects.where(belt=belt, type=operands["type"])) for belt in BELTS)
    elif question.name != "fixture.count":
        for name in operands:
            yield f"ignore the {FILTERS[name]}", without(name)


def guesses(question, plan, query, seed):
    operands = program_operands(query.operands)
    if question.family.name == "stack":
        size = plan.stack_size
        block = size.rows * size.columns * size.height
        yield "count the tops", size.rows * size.columns
        yield "take the block for half full", block // 2
        yield "take the block for full", block if question.name == "stack.count" else 0
    elif question.family.name == "pile":
        types = Counter(each.type for each in plan.objects)
        if "first" in operands:
            yield "count the first kind only", types[operands["first"]]
            yield "count the second kind only", types[operands["second"]]
        elif question.name != "pile.count":
            yield "count everything", len(plan.objects)
            yield "take half", len(plan.objects) // 2
    else:
        objects = objects_of(plan, seed)
        yield from lazy_answers(question, objects, operands)
        if "look_alike" in query.operands:
            merged = [
                each | {"type": operands["type"]} if each["type"] == query.operands["look_alike"] else each
                for each in objects.members
            ]
            yield "count the look-alikes too", question.program(everything({"objects": merged}), **operands).answer


def shares_right(question, level, seeds):
    """Give each strategy's share of right answers, and the share that a uniform guess gets."""
    right, answers = Counter(), Counter()
    options = resolved(question, Options(), level)
    for seed in range(seeds):
        plan, query, answer = plan_sample(question, seed, options)
        answers[answer] += 1
        for strategy, guess in guesses(question, plan, query, seed):
            right[strategy] += guess == answer
    right["commonest answer"] = max(answers.values())
    return {strategy: hits / seeds for strategy, hits in right.items()}, 1 / len(answers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="without a level; each level gets a fifth as many")
    seeds, missed = parser.parse_args().seeds, False
    print(f"Share answered rightly (limit {LIMIT:.0%}, or chance plus {ABOVE_CHANCE:.0%} if that is more)")
    for question in QUESTIONS.values():
        for level in (None, *LEVELS):
            shares, chance = shares_right(question, level, seeds // 5 if level else seeds)
            over = max(shares.values()) > max(LIMIT, chance + ABOVE_CHANCE)
            missed |= over
            found = "; ".join(f"{name} {share:.0%}" for name, share in shares.items())
            print(f"  {question.name:<27} {level or '-'}  chance {chance:.0%}; {found}{' MISSED' * over}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
