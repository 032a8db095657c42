"""SmolVLM-256M behind `transformers serve` on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

NAME = "HuggingFaceTB/SmolVLM-256M-Instruct"
PATIENCE = 600


def save_model(folder):
    """Save a copy that sees each picture whole at 512 pixels. Cut into tiles, a picture takes many times as long."""
    from transformers import AutoModelForImageTextToText, AutoProcessor

    folder = Path(folder) / "SmolVLM-256M"
    AutoModelForImageTextToText.from_pretrained(NAME, dtype="float32").save_pretrained(folder)
    AutoProcessor.from_pretrained(NAME, do_image_splitting=False).save_pretrained(folder)
    return folder


@contextmanager
def serving(model):
    """Yield the address of a server, on which the model has its folder's name."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    command = [program, "serve", model.name, "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    with subprocess.Popen(command, cwd=model.parent, start_new_session=True) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not _listens(port):
                assert server.poll() is None, "The server has stopped"
                assert time.monotonic() < deadline, "The server does not start"
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            # The server runs the model in a child process.
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
