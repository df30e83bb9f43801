"""Real scheduler and worker processes, on loopback."""

import os
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client
from helpers import COMMAND, exports, free_port, ndjson, records, run, script, wait_until

OPTIONS = ["--engine-only", "--no-cache", "--effort", "fast"]


class Cluster(ExitStack):
    def __init__(self):
        super().__init__()
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.start("scheduler", "--port", str(port), "--dashboard-address", "127.0.0.1:0")
        self.client = self.enter_context(Client(self.address, timeout=60, set_as_default=False))

    def start(self, *arguments, **env):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        process = psutil.Popen(command, env=os.environ | env, stderr=subprocess.DEVNULL)
        self.callback(lambda: process.poll() is None and (process.kill(), process.wait()))
        return process

    def add_worker(self, **env):
        count = len(self.client.nthreads())
        worker = self.start(
            "worker",
            self.address,
            "--nthreads",
            "1",
            "--no-nanny",
            "--dashboard-address",
            "127.0.0.1:0",
            **env,
        )
        self.client.wait_for_workers(count + 1, 60)
        return worker


@pytest.fixture
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def games(tmp_path):
    (path := tmp_path / "games.ndjson").write_text(ndjson(exports()[:4]))
    return path


def test_results_equal_the_local_ones_even_when_a_worker_is_lost(cluster, games):
    doomed, _ = cluster.add_worker(), cluster.add_worker()
    command = [*COMMAND, "review", games, "--json", *OPTIONS, "--cluster", cluster.address]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    wait_until(lambda: all(cluster.client.processing().values()) and doomed.children())
    doomed.kill()
    assert process.communicate(timeout=120)[0] == run("review", games, "--json", *OPTIONS).stdout
    assert process.returncode == 0


def test_a_worker_with_another_engine_is_refused(cluster, games, stockfish, tmp_path):
    other = script(
        tmp_path / "other", f"{stockfish} | sed -u 's/^id name .*/id name Stockfish 11/'"
    )
    cluster.add_worker(ACCURACY_ENGINE=other)
    refused = records("review", games, *OPTIONS, "--cluster", cluster.address)
    assert all("is refused: its engine is Stockfish 11" in record["error"] for record in refused)

    cluster.add_worker()
    done = run("review", games, "--json", *OPTIONS, "--cluster", cluster.address)
    assert (done.returncode, done.stderr.count("is refused")) == (0, 1)
    assert "Stockfish 11" not in done.stdout
