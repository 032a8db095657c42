"""Working arrays that each thread keeps from one picture to the next.

Memory that is fresh from the operating system costs a page fault for every 4 KB, which would be a fifth of a picture's
time.
"""

import math
import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# A larger array is not kept, so that one huge picture does not hold on to its memory.
MOST_BYTES = 48 << 20

_kept = threading.local()


def work_array(name: str, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an array of unknown contents, which is good until this thread next asks for the same name."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size > MOST_BYTES:
        return np.empty(shape, dtype)
    memory = getattr(_kept, name, None)
    if memory is None or len(memory) < size:
        memory = np.empty(size + size // 4, np.uint8)
        setattr(_kept, name, memory)
    return memory[:size].view(dtype).reshape(shape)
