"""Scrambles the layout of a program. `ormsc fmt` must keep its comments and answers, and then rest."""
import re
from dataclasses import replace
from random import Random

from checks.answers import Answers
from checks.process import Failure, Runner
from spelling.program import Spelling

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?|\w+|\.\.|[=!<>]=|\+-|\s+|.')
# By SPEC.md, a statement goes on after these. A `*` may be a star, which ends one.
CONTINUES = {*", = + / ^ .. == != < <= > >= and or in div mod by then else".split()}
# Next to these, a space means nothing.
LOOSE = {*", ( ) ; : = ..".split()}


def blank(random: Random, may_be_empty: bool) -> str:
    return random.choice([" ", " ", "  ", "\t", "     ", *(["", "", ""] if may_be_empty else [])])


def line_end(random: Random) -> str:
    comment = f"{blank(random, True)}# note {random.randrange(1000)}" if random.random() < 0.2 else ""
    more = line_end(random) if random.random() < 0.15 else ""
    return f"{comment}{blank(random, True)}\n{blank(random, True)}{more}"


def scramble(text: str, random: Random) -> str:
    tokens, parts = TOKEN.findall(text), []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""]):
        if "\n" in token:
            parts.append(line_end(random))
        elif token.isspace():
            parts.append(blank(random, (before in LOOSE) != (after in LOOSE) and after != "+-"))
        elif token in CONTINUES and random.random() < 0.1:
            parts.append(token + line_end(random))
        elif token in ("and", "or", "then", "else") and random.random() < 0.2:
            parts.append(line_end(random) + token)
        else:
            parts.append(token + (blank(random, True) if token in LOOSE else ""))
    return "".join(parts)


def check_formatting(spelling: Spelling, runner: Runner, answers: Answers, random: Random) -> None:
    scrambled = {name: scramble(text, random) for name, text in spelling.files.items()}
    runner.load(replace(spelling, files=scrambled, defines=[]))
    others = [name for name in scrambled if name != "main.orms"]
    runner.run("fmt", *others)
    runner.run("fmt", *others, "--check")
    formatted = {name: (runner.folder / name).read_text(encoding="utf-8") for name in scrambled}
    for name, text in formatted.items():
        if "".join(text.split()) != "".join(scrambled[name].split()):
            raise Failure(f"more than blanks has changed in {name}")
        if re.search(r"\t| \n|\n\n\n", text):
            raise Failure(f"{name} is still untidy")
    spelling = replace(spelling, files=formatted)
    runner.load(spelling)
    answers.check_run(runner, spelling)
