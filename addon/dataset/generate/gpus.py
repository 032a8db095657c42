"""Choose the GPUs on which Cycles renders, and share them out among the workers of one machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

# In order of preference. Several may list the same card.
BACKENDS = ("OPTIX", "CUDA", "HIP", "ONEAPI", "METAL")


@dataclass(frozen=True)
class Gpu:
    backend: str
    id: str
    # Whether OpenImageDenoise can run on it.
    denoises: bool = False


@dataclass(frozen=True)
class GpuChoice:
    """The user's choice under Cycles Render Devices in the Preferences. Blender takes a new device as ticked."""

    backend: str = "NONE"
    unticked: Sequence[str] = ()


def chosen_gpus(found: Sequence[Gpu], choice: GpuChoice) -> list[Gpu]:
    """List the ticked GPUs of the user's backend, or of the first backend that has a GPU if theirs has none."""
    present = {gpu.backend for gpu in found}
    backend = next((each for each in (choice.backend, *BACKENDS) if each in present), None)
    return [gpu for gpu in found if gpu.backend == backend and gpu.id not in choice.unticked]


def share_of(gpus: Sequence[Gpu], slot: int, slots: int) -> list[Gpu]:
    """Give the GPUs of one of `slots` workers. None stays idle, and workers share one only if there are too few."""
    return list(gpus[slot % len(gpus) :: slots]) if gpus else []


def slots_by_worker(threads: Mapping[str, int]) -> dict[str, tuple[int, int]]:
    """Number the threads of each host of a Dask cluster. Give each worker's first number, and its host's total."""
    totals: dict[str | None, int] = {}
    firsts = {}
    for address in sorted(threads):
        host = urlsplit(address).hostname
        firsts[address] = totals.get(host, 0)
        totals[host] = firsts[address] + threads[address]
    return {address: (first, totals[urlsplit(address).hostname]) for address, first in firsts.items()}
