"""What the engine benchmarks share: the requests, and the whole of the work on one sample."""

import hashlib
import json
import time

from scenetally.addon.dataset.format.record import make_record
from scenetally.addon.png import encode_image, encode_mask
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.tasks.options import DEFAULT_SIZES, Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample


def requests(first_seed=0, each=24):
    """(task, seed, options): `each` of both plain counts, through every variant and default size."""
    for task in ("fixture.count", "carousel.count"):
        variants = QUESTIONS[task].choices["variant"]
        for step in range(each):
            size = DEFAULT_SIZES[(step + step // len(variants) + first_seed) % len(DEFAULT_SIZES)]
            yield task, first_seed + step, Options({"size": size, "variant": (variants[step % len(variants)],)})


def draft(labelled, origin):
    return encode_image(draft_image(labelled.view))


def whole_sample(task, seed, options, render=draft):
    """Sampling with its retries, labels, the image and the mask as PNGs, and the record's line."""
    labelled, origin = sample(QUESTIONS[task], seed, options), Origin(seed, options.params())
    image = render(labelled, origin)
    encode_mask(labelled.labels.mask)
    json.dumps(make_record(labelled, origin, sha256=hashlib.sha256(image).hexdigest()))
    return labelled


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def mean_cost(batch, render=draft):
    costs = [cpu_seconds(whole_sample, *request, render) for request in batch]
    return sum(costs) / len(costs)


def verdict(passed):
    return "ok" if passed else "MISSED"
