"""Runs ormsc, and notices when it crashes or hangs."""
import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spelling.program import Spelling

# Every generated program needs well under a second, so only a hang takes this long.
HANG_SECONDS = 120


Result = dict[str, Any]


def results_of(output: str | None) -> list[Result]:
    """The lines of `--json` other than warnings, which random rules often deserve."""
    return [result for result in map(json.loads, (output or "").splitlines()) if result["kind"] != "warning"]


class Failure(Exception):
    """What went wrong in the last run."""


@dataclass
class Binary:
    path: Path
    can_skip_passes: bool

    @staticmethod
    def at(path: Path) -> "Binary":
        usage = subprocess.run([path, "help", "run"], capture_output=True, check=True).stdout
        return Binary(path.resolve(), b"--no-optimize" in usage)


class Runner:
    """Runs one spelling at a time in a folder, which after a failure holds its files."""

    def __init__(self, binary: Binary, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.command: list[str] = []
        self.typed = ""
        self.runs = 0
        self._defines: list[str] = []

    def last_command(self) -> str:
        """For a shell that is in the folder."""
        pipe = shlex.join(["printf", self.typed.replace("\n", "\\n")]) + " | " if self.typed else ""
        return pipe + shlex.join(self.command)

    def load(self, spelling: Spelling) -> None:
        for old in self.folder.iterdir():
            old.unlink()
        for name, text in spelling.files.items():
            (self.folder / name).write_text(text, encoding="utf-8")
        self._defines = spelling.defines

    def run(self, command: str, *flags: str, refusal: str | None = None, typed: str = "") -> str | None:
        """Gives the standard output, or None after an error that holds the words of `refusal`."""
        self.command = [str(self.binary.path), command, "main.orms", *self._defines, *flags]
        self.typed = typed
        self.runs += 1
        try:
            done = subprocess.run(
                self.command,
                cwd=self.folder,
                env={**os.environ, "ORMSC_NO_CACHE": "1"},
                input=typed.encode(),
                capture_output=True,
                timeout=HANG_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"no end after {HANG_SECONDS} s") from None
        messages = done.stderr.decode(errors="replace")
        if done.returncode < 0:
            raise Failure(f"killed by signal {-done.returncode}")
        if "Sanitizer" in messages or "runtime error:" in messages:
            raise Failure("a sanitizer's report\n" + messages[-4000:])
        if done.returncode == 2 and refusal and refusal in messages:
            return None
        if done.returncode:
            error = re.search(r"^.*error:(?s:.*)", messages, re.MULTILINE)  # after the warnings
            shown = error[0] if error else done.stdout.decode(errors="replace")
            raise Failure(f"exit status {done.returncode}: {shown[:2000].rstrip()}")
        return done.stdout.decode()
