"""Checks that the typeset equation means what the model means. It draws models, has reader.py solve the
LaTeX of each, and compares that f with the value that ormsc finds.

    equations.py ORMSC [FIRST_SEED LAST_SEED]
"""

import random
import re
import subprocess
import sys
from fractions import Fraction

from reader import Reader


class Model:
    """Each decision leads to a later stage t, and all expressions are defined for any values."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def number(self, names, depth=2):
        if depth == 0 or self.random.random() < 0.15:
            return self.pick([*names, *names, "1", "2", "3", "0.5", "-2", "price[t + 1]", "rate"])
        a, b = (f"({self.number(names, depth - 1)})" for _ in range(2))
        name, loop = self.pick(names), "i" if "i" not in names else "j"
        body, test = self.number([*names, loop], depth - 1), self.condition(names, depth - 1)
        return self.pick(
            [
                *(f"{a} {sign} {b}" for sign in "+-*-*"),
                *(f"{a} {sign} (2 + {name}^2)" for sign in ("/", "div", "mod")),
                *(f"{function}({a}, {b})" for function in ("min", "max", "twice")),
                *(f"{function}{a}" for function in ("-", "abs", "floor", "ceil")),
                *(f"{function}({body} for {loop} in 1..2)" for function in ("sum", "product", "min", "max")),
                f"sum({body} for {loop} in [0, 1, 3] if {loop} != t)",
                *(f"{a} / 2 / 3", f"{a} / (2 / 3)", f"{a} / (2 * 3)", f"{a} mod 3 * {b}", f"{a} * {b} div 2"),
                *(f"{a}^2", f"-{a}^2", f"2^(floor{a} mod 3)", "2^t^2", "(2^t)^2", f"2^-t * {a}", "factorial(t + 1)"),
                *(f"if {test} then {a} else {b}", f"{a} - if {test} then {b} else {name}"),
            ]
        )

    def condition(self, names, depth=1):
        a, b = (f"({self.number(names, max(depth - 1, 0))})" for _ in range(2))
        simple = [f"{a} {self.pick(['<', '<=', '==', '!=', '>'])} {b}", f"0 < {a} <= 2", f"{a} not in 1..2"]
        if depth == 0:
            return self.pick(simple)
        p, q, r = (f"({self.condition(names, depth - 1)})" for _ in range(3))
        joined = [f"{p} and {q}", f"{p} or {q}", f"not {p}", f"({p} or {q}) and {r}", f"not ({p} and {q}) or {r}"]
        return self.pick([*simple, *joined, f"{self.pick(['all', 'any'])}(m > {a} for m in 1..2)"])

    def amounts(self, names):
        for earlier in range(self.pick([0, 1, 1, 2]) if "steps" not in self.objective else 0):
            clauses = self.pick(["", "", f" if {self.condition(names)}", " for m in 1..2"])
            clauses *= self.adds or not earlier  # or the equation needs words
            if "product" in self.objective:
                yield f"reward abs({self.number(names, 1)}){clauses}"
            else:
                yield f"{self.pick(['cost', 'reward'])} {self.number(names, self.pick([1, 2]))}{clauses}"

    def draws(self, names):
        """Each adds to the names."""
        flip = self.pick(["heads", "not heads"])
        chances = [
            ("chance d in 0..t", "d"),
            ("chance d in 2..t + 3", "d"),
            ("chance d in [1, 1, 4]", "d"),
            ("chance d in [1, t]", "d"),
            ("chance d in [x, 0, t]", "d"),
            ("chance d in 1..3 with d / 6", "d"),
            ("chance d in {-1: 0.3, 2: 0.7}", "d"),
            ("chance heads in bool", f"(if {flip} then 1 else x)"),
            ("chance heads in {true: 1 / (t + 2), false: 1 - 1 / (t + 2)}", f"(if {flip} then 2 else 0)"),
        ]
        adversaries = [("adversary d in 0..2 if d != x", "d"), ("adversary d in [-1, 2]", "d")]
        if self.random.random() < 0.6:
            line, name = self.pick(chances * self.adds + adversaries)
            names += [name] * 2
            yield line

    def decision(self, name):
        names = ["t", "x"] + ["k"] * (chooses := self.pick([0, 1]))
        yield f"decision {name}{self.pick(['(k in 0..2)', '(k in [-1, 2])']) * chooses} {{"
        if name != "first":
            yield from (f"when {self.condition(names)}" for _ in range(self.pick([0, 1, 2])))
        yield from self.amounts(names) if self.adds else []
        yield from self.draws(names)
        if self.random.random() < 0.3:
            yield f"let gain = {self.number(names)}"
            names.append("gain")
        yield from self.amounts(names)
        after = self.pick([f"floor({self.number(names, 1)}) mod 3", f"if {self.condition(names)} then 1 else 2"])
        yield self.pick(
            [
                *("finish", "next t = t + 1", f"next (t, x) = (t + 1, {after})"),
                f"next t = t + 1; next x = {after} if {self.condition(names)}",
                f"become M(t + 1, {after})" + " + M(t + 1)" * (self.adds and self.pick([0, 1])),
            ]
        )
        yield "}"

    def lines(self):
        totals = ["cost", "reward"] * 3 + ["steps", "max cost", "min reward", "product reward"]
        self.objective = self.pick(totals)
        self.adds = " " not in self.objective
        yield "let price = [3, 1, 4, 2]\nparam rate = 0.25\nassert rate > 0\ndef twice(a, b) = 2 * a - b"
        yield "model M {\nstate t = 0\nstate x = 1"
        for name in ["first", "second", "third"][: self.pick([1, 2, 2, 3])]:
            yield from self.decision(name)
        for ending in ["t == 2 and x == 0", "t >= 2"][self.pick([0, 1]) :]:
            yield from (f"terminal {ending} {{", *self.amounts(["t", "x"]), "}")
        yield self.pick(["", "discount 0.9", "discount 1 - rate"]) * self.adds
        yield f"{self.pick(['minimize', 'maximize'])} {self.objective}\n}}\nsolve M"


def check(ormsc, seed):
    """Gives whether the model could be checked: not all that are drawn are allowed."""
    source = "\n".join(Model(seed).lines())
    asked = "\nprint " + ", ".join(f"value(M(0, {x}))" for x in range(3))

    def run(text, *flags):
        return subprocess.run([ormsc, "run", "-", *flags], input=text, capture_output=True, text=True, timeout=60)

    values = run(source.replace("solve M", asked))
    if values.returncode == 2:
        return False
    report = run(source, "--explain", "--standalone" if seed % 2 else "--format=latex").stdout
    section = report.partition("The functional equation")[2].partition(r"\subsubsection")[0]
    latex = " \\\\\n".join(re.findall(r"\$\\displaystyle \\begin\{aligned\}\n(.*?)\n\\end\{aligned\}\$", section, re.S))
    try:
        f = Reader(latex).f
        wanted = [float(v) if "inf" in v else Fraction(v) for v in values.stdout.split()]
        assert [f(0, x) for x in range(3)] == wanted, f"f is {[f(0, x) for x in range(3)]}, and not {wanted}"
    except Exception:
        print(f"seed {seed}\n{source}\n{latex}", file=sys.stderr)
        raise
    return True


if __name__ == "__main__":
    first, last = map(int, sys.argv[2:] or (1, 300))
    count = sum(check(sys.argv[1], seed) for seed in range(first, last + 1))
    assert count > (last - first) * 0.7, f"only {count} models could be solved"
    print(f"{count} typeset equations have their models' values")
