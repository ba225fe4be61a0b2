"""Running programs, checking their answers, and showing their times as Markdown."""
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
LONG_SECONDS = 5  # a run of this length is not repeated

Command = Sequence[str | Path]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    @property
    def time(self) -> str:
        return f"{self.seconds * 1000:.1f} ms" if self.seconds < 0.1 else f"{self.seconds:.2f} s"

    @property
    def memory(self) -> str:
        return f"{self.megabytes:.0f} MB"


class Bench:
    """The binary under test, and a folder for what the benchmarks build."""

    def __init__(self, ormsc: Path, scratch: Path) -> None:
        self.ormsc = ormsc
        self.scratch = scratch

    def compiled(self, name: str) -> Path:
        """The program c/NAME.c."""
        program = self.scratch / name
        if not program.exists():
            compiler = os.environ.get("CC", "cc").split()
            subprocess.run([*compiler, "-O2", "-o", program, HERE / "c" / f"{name}.c", "-lgmp"], check=True)
        return program

    def once(self, command: Command) -> Run:
        """With an empty cache, so that compiling a kernel counts."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as cache:
            environment = {**os.environ, "XDG_CACHE_HOME": cache, "CCACHE_DISABLE": "1"}
            done = subprocess.run([self.compiled("measure"), *command], capture_output=True, text=True,
                                  env=environment, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        *output, seconds, peak = done.stdout.split()
        return Run(float(seconds), int(peak) / 2**20, " ".join(output))

    def timed(self, command: Command, runs: int = 2) -> Run:
        """The fastest of several runs."""
        first = self.once(command)
        if first.seconds > LONG_SECONDS:
            return first
        return min([first, *(self.once(command) for _ in range(runs - 1))])

    def solve(self, model: Path, answer: str, flags: Sequence[str] = (), runs: int = 2) -> Run:
        """Times ormsc, and ends the benchmarks if it does not print `answer`."""
        run = self.timed([self.ormsc, "run", model, *flags], runs)
        if run.output != answer:
            sys.exit(f"wrong answer for {model.name} {' '.join(flags)}: {run.output}, not {answer}")
        return run

    def write(self, name: str, lines: Iterable[str]) -> Path:
        path = self.scratch / name
        path.write_text("".join(f"{line}\n" for line in lines))
        return path


def ratio(ours: float, theirs: float) -> str:
    share = ours / max(theirs, 1e-6)
    return f"{share:.3f}" if share < 0.1 else f"{share:.2f}"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")
