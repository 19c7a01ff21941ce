#!/usr/bin/env python3
"""Spreads `tabiya datagen` or `tabiya label` over the workers of a HyperQueue server.

    run_shards.py --shards 1000 -- tabiya datagen --out /shared/games --nodes 600

Every worker must see the program, its inputs and the output folder at the same paths.
Run it again to resume: shards that are already there are skipped.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from hyperqueue import Client, Job
from hyperqueue.client import FailedJobsException
from hyperqueue.output import StdioDef

OWN_OPTIONS = ("--first", "--shards", "--threads")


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
    return arguments


def task_options(first: int, shards: int, per_task: int) -> Iterator[list[str]]:
    """A task takes one core, so that workers of any size fill up."""
    end = first + shards
    for start in range(first, end, per_task):
        yield ["--first", str(start), "--shards", str(min(per_task, end - start)), "--threads", "1"]


def main() -> int:
    arguments = read_arguments()
    job = Job(default_workdir=Path.cwd(), name="tabiya")
    log = StdioDef.remove_if_finished("tabiya-%{JOB_ID}-%{TASK_ID}.log")
    for options in task_options(arguments.first, arguments.shards, arguments.per_task):
        job.program([*arguments.command, *options], stdout=None, stderr=log)
    try:
        client = Client(arguments.server_dir)
        client.wait_for_jobs([client.submit(job)])
    except FailedJobsException as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    except Exception as failure:  # noqa: BLE001 (the bindings raise nothing narrower)
        print(f"error: cannot use the HyperQueue server: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
