#!/usr/bin/env python3
"""Spreads `tabiya datagen` or `tabiya label` over the workers of a HyperQueue server.

    run_shards.py --shards 1000 -- tabiya datagen --out /shared/games --nodes 600

Every worker must see the program, its inputs and the output folder at the same paths.
A failed task or Ctrl-C stops the job.
Run it again to resume: shards that are already there are skipped.
"""

import argparse
import hashlib
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hyperqueue import Client, Job
from hyperqueue.job import SubmittedJob
from hyperqueue.output import StdioDef

OWN_OPTIONS = ("--first", "--shards", "--threads")
# A task fails once this many workers have died while running it.
CRASH_LIMIT = 5
# How long an interrupted driver waits for its job to end.
STOP_SECONDS = 10

# HyperQueue's Python package cannot cancel a job, but the server does so when a task fails.
# So each task runs under this script, which makes it fail once the file $0, the lease, is gone.
GUARD = """
[ -e "$0" ] || { echo "the driver has stopped, or this worker cannot see $0" >&2; exit 1; }
{
    while sleep 1 && kill -0 $$; do [ -e "$0" ] || { kill $$; break; }; done
} </dev/null >/dev/null 2>&1 &
exec "$@"
"""


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--shards", type=int, required=True, help="how many shards to make")
    parser.add_argument("--first", type=int, default=0, help="the number of the first shard")
    parser.add_argument("--per-task", type=int, default=10, help="shards in a task (10)")
    parser.add_argument("--server-dir", type=Path, help="the server's folder, if not the default")
    parser.add_argument("command", nargs="+", help="the tabiya command, after --")
    arguments = parser.parse_args()
    if arguments.first < 0 or min(arguments.shards, arguments.per_task) < 1:
        parser.error("--shards and --per-task must be positive, and --first not negative")
    for word in arguments.command:
        if word.partition("=")[0] in OWN_OPTIONS:
            parser.error(f"leave {word} out of the command: each task gets its own")
    task = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    task.add_argument("-o", "--out", type=Path)
    arguments.out = task.parse_known_args(arguments.command)[0].out
    if arguments.out is None:
        parser.error("the command needs --out FOLDER")
    return arguments


def task_options(first: int, shards: int, per_task: int) -> Iterator[list[str]]:
    """A task takes one core, so that workers of any size fill up."""
    end = first + shards
    for start in range(first, end, per_task):
        yield ["--first", str(start), "--shards", str(min(per_task, end - start)), "--threads", "1"]


@contextmanager
def hold_lease(arguments: argparse.Namespace) -> Iterator[Path]:
    """Makes a lease in the shared folder, and removes any that a killed driver left there."""
    folder = arguments.out.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    work = repr((arguments.command, arguments.first, arguments.shards))
    prefix = f".lease-{hashlib.sha256(work.encode()).hexdigest()[:16]}-"
    for stale in folder.glob(prefix + "*"):
        stale.unlink(missing_ok=True)
    with tempfile.NamedTemporaryFile(prefix=prefix, dir=folder, delete=False) as file:
        lease = Path(file.name)
    try:
        yield lease
    finally:
        lease.unlink(missing_ok=True)


def build_job(arguments: argparse.Namespace, lease: Path) -> Job:
    job = Job(default_workdir=Path.cwd(), name="tabiya", max_fails=0)
    log = StdioDef.remove_if_finished("tabiya-%{JOB_ID}-%{TASK_ID}.log")
    for options in task_options(arguments.first, arguments.shards, arguments.per_task):
        command = ["sh", "-c", GUARD, str(lease), *arguments.command, *options]
        job.program(command, stdout=None, stderr=log, crash_limit=CRASH_LIMIT)
    return job


def report_failure(client: Client, job: SubmittedJob) -> None:
    """Shows why the first task failed. The logs of those that were cancelled say nothing."""
    failures = client.get_failed_tasks(job)
    if not failures:
        print(f"error: job {job.id} was cancelled", file=sys.stderr)
        return
    number, failure = min(failures.items())
    log = Path(f"tabiya-{job.id}-{number}.log")
    print(f"error: task {number} failed: {failure.error}", file=sys.stderr)
    with suppress(OSError):
        print(f"{log}:\n{log.read_text(errors='replace')}", end="", file=sys.stderr)
    remove_logs(job, keep=log)


def remove_logs(job: SubmittedJob, keep: Path | None = None) -> None:
    for log in Path().glob(f"tabiya-{job.id}-*.log"):
        if log != keep:
            log.unlink(missing_ok=True)


def await_stop(server_dir: Path | None, job: SubmittedJob) -> None:
    """A job without workers ends only when it gets one, so the wait is limited."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        signal.alarm(STOP_SECONDS)
        # The first connection was left in the middle of an exchange.
        Client(server_dir).connection.wait_for_jobs([job.id], lambda _: None)
        signal.alarm(0)
    remove_logs(job)


def run(arguments: argparse.Namespace) -> bool:
    """Returns whether every shard was made."""
    client = Client(arguments.server_dir)
    with hold_lease(arguments) as lease:
        job = client.submit(build_job(arguments, lease))
        with suppress(KeyboardInterrupt):
            if client.wait_for_jobs([job], raise_on_error=False):
                return True
            report_failure(client, job)
            return False
    await_stop(arguments.server_dir, job)
    raise KeyboardInterrupt


def main() -> int:
    arguments = read_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return 0 if run(arguments) else 1
    except KeyboardInterrupt:
        print("interrupted; the same command resumes", file=sys.stderr)
    except OSError as failure:
        print(f"error: {failure}", file=sys.stderr)
    except Exception as failure:  # noqa: BLE001 (the bindings raise nothing narrower)
        print(f"error: cannot use the HyperQueue server: {failure}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
