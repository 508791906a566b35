"""Real programs that tests start on loopback."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest


def require_program(name, package):
    path = shutil.which(name)
    if not path:
        pytest.skip(f"needs {name}: install the “{package}” package")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(look, seconds=30):
    """What `look` returns, as soon as that is something."""
    until = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < until, f"nothing from {look} in {seconds} s"
        time.sleep(0.05)
    return seen


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def redis_server(port=None):
    port = port or free_port()
    command = [
        require_program("redis-server", "redis-server"),
        "--bind",
        "127.0.0.1",
        "--port",
        str(port),
        "--save",
        "",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ) as process:
        try:
            eventually(lambda: listening(port))
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.kill()
