"""A throwaway PostgreSQL cluster on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support.programs import eventually, free_port

# PostgreSQL refuses to run as root.
AS_USER = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}


def find_programs():
    """Debian keeps them off the PATH, in a folder for each version."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if not initdb:
        pytest.skip("needs PostgreSQL's initdb: install the “postgresql” package")
    return Path(initdb).resolve().parent


class PostgresServer:
    """`url` names an empty database. Without fsync it survives its own crash, though not the machine's."""

    def __init__(self):
        self.programs, self.port, self.password = find_programs(), free_port(), secrets.token_hex(8)
        self.url = self.url_of("postgres")

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="handoff-postgres-"))
        self.log = self.folder / "log"
        (self.folder / "password").write_text(self.password)
        if AS_USER:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, AS_USER["user"])
        options = ["--username=handoff", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--no-locale"]
        assert self._spawn("initdb", "data", "--no-sync", *options).wait() == 0, self.log.read_text()
        self.start()
        self.url = self.new_database()
        return self

    def __exit__(self, *error):
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    def url_of(self, database):
        return f"postgres://handoff:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"desk_{secrets.token_hex(4)}"
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url_of(name)

    def start(self):
        options = ["--listen_addresses=127.0.0.1", f"--port={self.port}", "--unix_socket_directories=", "--fsync=off"]
        self.process = self._spawn("postgres", "-D", "data", *options)
        eventually(self._answers, 60)

    def stop(self, *, crash=False):
        """A crash skips the shutdown checkpoint, so the next start has to recover from the log."""
        self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self.process.wait(60)

    def restart(self, *, crash=False):
        self.stop(crash=crash)
        self.start()

    def _spawn(self, program, *arguments):
        with self.log.open("a") as log:
            command = [self.programs / program, *arguments]
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **AS_USER)

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            psycopg.connect(self.url_of("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True
