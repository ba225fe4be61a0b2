"""Generates whole programs, and checks ormsc on each against a brute force. See docs/testing.md."""
import argparse
import itertools
import os
import shlex
import shutil
import sys
import tempfile
import time
import traceback
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from pathlib import Path
from typing import Iterator, NamedTuple

from checks.process import Binary, Failure, Runner
from checks.trial import try_seed


class Verdict(NamedTuple):
    runs: int
    failure: str | None


def judge_seed(seed: int, binary: Binary, options: argparse.Namespace) -> Verdict:
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(binary, Path(scratch))
        try:
            try_seed(seed, runner, options.native)
            return Verdict(runner.runs, None)
        except Failure as failure:
            problem = str(failure)
        except Exception:  # output of an unforeseen form, or a fault of the generator
            problem = traceback.format_exc().rstrip()
        saved = options.failures / str(seed)
        shutil.rmtree(saved, ignore_errors=True)
        shutil.copytree(scratch, saved)
    again = ["python3", sys.argv[0], str(binary.path), "--seeds", str(seed), "--native", str(options.native)]
    lines = [
        *problem.splitlines(),
        f"repeat the run:  (cd {shlex.quote(str(saved))} && {runner.last_command()})",
        f"repeat the seed: {shlex.join(again)}",
    ]
    report = f"seed {seed}: " + "\n  ".join(lines)
    (saved / "failure.txt").write_text(report + "\n", encoding="utf-8")
    return Verdict(runner.runs, report)


def seed_range(text: str) -> range:
    first, _, last = text.partition("..")
    return range(int(first), int(last or first) + 1)


def seeds_of(options: argparse.Namespace) -> Iterator[int]:
    if options.minutes is None:
        return iter(options.seeds)
    deadline = time.monotonic() + 60 * options.minutes
    return itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count(options.seeds.start))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ormsc", type=Path)
    parser.add_argument("--seeds", type=seed_range, required=True, metavar="FIRST[..LAST]")
    parser.add_argument("--minutes", type=float, help="go on from the first seed for so long")
    parser.add_argument("--native", type=float, default=0.02, help="the share that also runs as machine code")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument(
        "--failures", type=Path, default=Path("build/generated"), help="where their files are kept"
    )
    options = parser.parse_args()
    binary, seeds = Binary.at(options.ormsc), seeds_of(options)

    programs = runs = failed = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        running: set[Future[Verdict]] = set()
        while True:
            for seed in itertools.islice(seeds, 2 * options.jobs - len(running)):
                running.add(pool.submit(judge_seed, seed, binary, options))
            if not running:
                break
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for verdict in (future.result() for future in done):
                programs, runs = programs + 1, runs + verdict.runs
                if verdict.failure:
                    failed += 1
                    print(verdict.failure, flush=True)
    print(f"{programs} programs, {runs} runs: {programs - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
