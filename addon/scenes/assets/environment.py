"""The file in which a library keeps an environment map: its numbers, and an image that only Blender reads."""

import io
import json

import numpy as np

from ..environment import Environment


def encode_environment(environment: Environment) -> bytes:
    numbers, file = json.dumps(environment.numbers).encode(), environment.file or b""
    buffer = io.BytesIO()
    np.savez_compressed(buffer, numbers=np.frombuffer(numbers, np.uint8), image=np.frombuffer(file, np.uint8))
    return buffer.getvalue()


def decode_environment(name: str, content: bytes) -> Environment:
    with np.load(io.BytesIO(content)) as arrays:
        return Environment(name, **json.loads(arrays["numbers"].tobytes()), file=arrays["image"].tobytes())
