"""Runs the driver on a real server and two workers. TABIYA names the program.

HyperQueue listens on every interface, so run this in a network namespace, as .ci/cluster does.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import suppress
from pathlib import Path

from hyperqueue import Client, LocalCluster

TABIYA = os.environ["TABIYA"]
DRIVER = Path(__file__).with_name("run_shards.py")

# The package has no `hq worker start`. Its workers join whichever server their folder points to.
WORKER = """
import pathlib, signal, sys
from hyperqueue.cluster import LocalCluster, WorkerConfig
own, server = map(pathlib.Path, sys.argv[1:])
cluster = LocalCluster(str(own))
(own / "hq-current").unlink()
(own / "hq-current").symlink_to((server / "hq-current").resolve())
cluster.start_worker(WorkerConfig(cores=1))
signal.pause()
"""

# Stands in for tabiya: the Nth task to start does what line N of the file `plan` says.
TASK = """#!/bin/sh
echo $4 >> started
case $(sed -n "$(wc -l < started)p" plan) in
    fail) echo "no room for shard $4" >&2; exit 1 ;;
    stall) touch stalled-$4; exec sleep 100 ;;
esac
touch games/$4.shard
"""


def shards(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.shard")}


def tasks_of(worker):
    tasks = []
    for thread in Path(f"/proc/{worker.pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            tasks += map(int, (thread / "children").read_text().split())
    return tasks


def kill(worker):
    """As when its machine fails: the worker goes, and its tasks with it."""
    if worker.poll() is None:
        for pid in [worker.pid, *tasks_of(worker)]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        worker.wait()


class RunShards(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.server = self.folder / "server"
        self.enterContext(LocalCluster(str(self.server)))
        self.workers = [self.start_worker(name) for name in ("one", "two")]

    def start_worker(self, name):
        command = [sys.executable, "-c", WORKER, self.folder / name, self.server]
        worker = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        self.addCleanup(kill, worker)
        return worker

    def drive(self, count, *command, program=TABIYA):
        options = ["--server-dir", self.server, "--shards", str(count), "--per-task", "2"]
        driver = subprocess.Popen(
            [sys.executable, DRIVER, *options, "--", program, *command],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(driver.kill)
        return driver

    def drive_plan(self, plan):
        """Starts twenty scripted tasks."""
        task = self.folder / "task"
        if not task.exists():
            task.write_text(TASK)
            task.chmod(0o755)
        (self.folder / "plan").write_text(plan)
        return self.drive(40, "--out", "games", program=task)

    def started(self):
        log = self.folder / "started"
        return sorted(map(int, log.read_text().split())) if log.exists() else []

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def stall_both_workers(self):
        driver = self.drive_plan("stall\n" * 20)
        # A task that has only started may still read the next plan.
        self.wait_until(lambda: len(list(self.folder.glob("stalled-*"))) == 2)
        return driver

    def check_that_only_the_next_job_runs(self):
        (self.folder / "started").unlink()
        driver = self.drive_plan("")
        errors = driver.communicate(timeout=60)[1]
        self.assertEqual(driver.returncode, 0, errors)
        self.assertEqual(Client(self.server).connection.wait_for_jobs([1], lambda _: None), [1])
        self.assertEqual(self.started(), list(range(0, 40, 2)))
        self.assertEqual(list(self.folder.glob("games/.*")), [])

    def compare_with_a_local_run(self, count, *command):
        local, spread = (self.folder / f"{command[0]}-{place}" for place in ("local", "spread"))
        driver = self.drive(count, *command, "--out", spread)
        self.wait_until(lambda: shards(spread) and all(map(tasks_of, self.workers)))
        kill(self.workers.pop())
        self.assertLess(len(shards(spread)), count)
        errors = driver.communicate(timeout=120)[1]
        self.assertEqual(driver.returncode, 0, errors)

        whole = [TABIYA, *command, "--shards", str(count), "--out", local]
        subprocess.run(whole, check=True, capture_output=True)
        self.assertEqual(len(shards(local)), count)
        self.assertEqual(shards(spread), shards(local))
        return local

    def test_shards_equal_a_local_runs_though_a_worker_dies(self):
        games = self.compare_with_a_local_run(15, "datagen", "--nodes", "200", "--games", "4")
        self.workers.append(self.start_worker("three"))
        self.compare_with_a_local_run(15, "label", games, "--shard-size", "100", "--depth", "7")

    def test_a_failed_task_names_its_log(self):
        driver = self.drive(1, "datagen", "--out", "games", "--net", "missing.nnue")
        errors = driver.communicate(timeout=60)[1]
        (log,) = self.folder.glob("tabiya-*.log")
        self.assertEqual(driver.returncode, 1)
        self.assertIn(log.name, errors)
        self.assertIn("missing.nnue", log.read_text())
        self.assertIn("missing.nnue", errors)

    def test_one_failure_stops_the_job_and_keeps_the_finished_shards(self):
        kill(self.workers.pop())
        driver = self.drive_plan("\n\nfail\n" + "stall\n" * 17)
        errors = driver.communicate(timeout=60)[1]
        self.assertEqual(driver.returncode, 1)
        self.assertIn("no room for shard", errors)
        self.assertEqual(len(shards(self.folder / "games")), 2)
        self.assertEqual(len(list(self.folder.glob("*.log"))), 1)

    def test_an_interruption_ends_the_job(self):
        driver = self.stall_both_workers()
        driver.send_signal(signal.SIGINT)
        errors = driver.communicate(timeout=60)[1]
        self.assertEqual((driver.returncode, "interrupted" in errors), (1, True), errors)
        self.wait_until(lambda: not any(map(tasks_of, self.workers)))
        self.assertEqual(list(self.folder.glob("*.log")), [])
        self.check_that_only_the_next_job_runs()

    def test_the_job_of_a_killed_driver_gives_way_to_the_next(self):
        driver = self.stall_both_workers()
        driver.kill()
        driver.communicate()
        self.check_that_only_the_next_job_runs()


if __name__ == "__main__":
    unittest.main()
