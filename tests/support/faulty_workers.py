"""A plug-in that makes worker processes misbehave. The variable FAULTS holds a JSON object of faults.

Its keys are seeds, "every seed", or "start". As a Dask preload module it does the same to a Dask worker.
"""

import json
import os
import sys
import time
from dataclasses import replace

from scenetally import InputError
from scenetally.addon.dataset.generate import making
from scenetally.addon.dataset.generate.worker import SCRATCH_VARIABLE
from scenetally.addon.tasks.registry import QUESTIONS, register_question


def find_no_scene():
    raise InputError("No fair scene.")


ACTIONS = {
    None: lambda: None,
    "hang": lambda: time.sleep(600),
    "exit": lambda: os._exit(9),
    "no scene": find_no_scene,
    "divide by zero": lambda: 1 / 0,
    "no bpy": lambda: sys.modules.update(bpy=None),
    "version 999": lambda: register_question(replace(QUESTIONS["carousel.count"], version=999)),
}


def misbehave():
    faults, sample = json.loads(os.environ["FAULTS"]), making.sample

    def faulty_sample(question, seed, options):
        ACTIONS[faults.get(str(seed), faults.get("every seed"))]()
        return sample(question, seed, options)

    making.sample = faulty_sample
    ACTIONS[faults.get("start")]()


def dask_setup(worker):
    misbehave()


if SCRATCH_VARIABLE in os.environ:
    misbehave()
