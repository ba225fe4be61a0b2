"""Writes expressions. Any part of one may be given a name somewhere else, by one of the PLACEMENTS.

This is what varies the frame of a program. A placement gives the text that stands for the expression, or
None where it does not apply. Since a `let` is lazy, none of them changes what is evaluated.
"""
import itertools
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Callable

from meaning.expressions import ENUM, RULES, Declared, Expr, Literal, Name, Range
from meaning.rules import Call, Rules
from meaning.values import COLOURS, Member, Move, Value, show
from spelling.source import Body, File, Scope, Style


class Speller:
    def __init__(self, random: Random, style: Style) -> None:
        self.random, self.style = random, style
        self.main = self.rules_file = File(style.prefix + "main")
        if not style.plain and self.sometimes(0.3):
            self.rules_file = File(style.prefix + "rules")
        self.base = (
            File(style.prefix + "base") if not style.plain and self.sometimes(0.5) else self.rules_file
        )
        self.files = list(dict.fromkeys([self.base, self.rules_file, self.main]))
        for index, file in enumerate(self.files):
            for other in reversed(self.files[:index]):
                file.load(other, random)
        self.bodies: dict[Rules, Body] = {}
        self.defines: list[str] = []
        self.uses_enum = False
        # A few placements used often meet each other more than all of them used seldom.
        self.rate = 0 if style.plain else random.choice([0.04, 0.1, 0.25])
        self.placements = random.sample(PLACEMENTS, random.randint(2, len(PLACEMENTS)))
        self._serials = itertools.count()
        self._named: dict[tuple[Expr, File, Body | None], str] = {}

    def sometimes(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, stem: str) -> str:
        return f"{self.style.prefix}{stem}_{next(self._serials)}"

    def write(self, expr: Expr, scope: Scope) -> str:
        key = (expr, scope.file, scope.body)
        shareable = expr.reads <= scope.members
        if shareable and key in self._named:
            return self._named[key]
        if expr.movable and self.sometimes(self.style.errors):
            return 'error("planted")'
        if expr.movable and self.sometimes(self.rate * (3 if isinstance(expr, Call) else 1)):
            placement = self.random.choice(self.placements)
            if text := placement(self, expr, scope):
                if shareable and placement is not step_let:
                    self._named[key] = text
                return text
        return self.write_here(expr, scope)

    def write_here(self, expr: Expr, scope: Scope) -> str:
        if expr is ENUM:
            self.uses_enum = True
            return scope.file.prefix(self.base) + expr.template
        match expr:
            case Name():
                return scope.renamed.get(expr.template, expr.template)
            case Declared():
                return scope.file.prefix(self.rules_file) + expr.template
            case Literal():
                return self.write_value(expr.value, scope.file)
            case Call():
                return self._write_call(expr, scope)
            case Range() if self.rate and self.sometimes(0.3):
                if not expr.reads:
                    return self.write_value(expr.meaning({}), scope.file)
                template = self.random.choice(["list{}", "set{}", "[each for each in {}]"]).format(
                    expr.template
                )
                return template.format(*(self.write(part, scope) for part in expr.parts))
        return expr.template.format(*(self.write(part, scope) for part in expr.parts))

    def write_value(self, value: Value, file: File) -> str:
        def name_of(named: Member | Move) -> str:
            if isinstance(named, Move):
                return file.prefix(self.rules_file) + named.name
            self.uses_enum |= named in COLOURS
            return (file.prefix(self.base) if named in COLOURS else "") + named.name

        if isinstance(value, Fraction) and value > 0 and 10 % value.denominator == 0 and value < 100:
            return str(float(value))
        text = show(value, name_of)
        return f"({text})" if isinstance(value, Fraction) or text.startswith("-") else text

    def _write_call(self, expr: Call, scope: Scope) -> str:
        body = self.bodies[expr.rules]
        texts: list[str] = []
        known: dict[str, Value] = {}
        by_position = body.by_position
        for argument, part in zip(expr.rules.arguments, expr.parts):
            if not part.reads:
                known[argument.name] = part.meaning({})
            if scope.body is body:
                implied = isinstance(part, Name) and part.template == argument.name
            else:
                implied = (
                    argument.name not in body.required
                    and argument.default.reads | {argument.name} <= known.keys()
                    and argument.default.meaning(known) == known[argument.name]
                )
            by_position &= bool(argument.word) and self.sometimes(0.9)
            if implied and self.sometimes(0.7):
                by_position = False
            else:
                texts.append(("" if by_position else f"{argument.name} = ") + self.write(part, scope))
        title = scope.file.prefix(self.rules_file) + expr.rules.name
        return f"{title}({', '.join(texts)})" if texts or self.sometimes(0.3) else title

    def home_for(self, expr: Expr, scope: Scope) -> File:
        """This file, or one that it imports and that sees all that the expression mentions."""
        deepest = self.rules_file if RULES in expr.reads else self.base
        return self.random.choice(self.files[self.files.index(deepest) : self.files.index(scope.file) + 1])

    def add_decoy(self, title: str, file: File) -> None:
        """Sometimes declares the name in an outer scope too, where it must stay hidden."""
        if self.sometimes(0.15):
            file.declarations.append(f'let {title} = error("this is hidden")')

    def let_line(self, title: str, text: str) -> str:
        if self.sometimes(0.2):
            return f"let ({title}, _) = ({text}, 0)"
        return f"let {title} = {text}"

    def param_line(self, title: str, expr: Expr, file: File) -> str:
        """A `param` that has the value of this constant, from its default or from -D."""
        whole = isinstance(expr, Literal) and type(expr.value) is int
        domain = self.random.choice(["", ": int", f": {expr.meaning({}) - 1}..inf"]) if whole else ""
        if whole and not self.style.prefix and self.sometimes(0.4):
            self.defines += ["-D", f"{title}={self.write(expr, Scope(self.main))}"]
            return f"param {title}{domain} = {expr.meaning({}) + 1}"
        return f"param {title}{domain} = {self.write_here(expr, Scope(file))}"

    def function(self, expr: Expr, scope: Scope, home: Scope, lines: list[str]) -> str:
        """Adds a `def` to the lines of `home`, and gives its call."""
        title = self.fresh("f")
        passed = sorted(expr.reads - home.members - {RULES})
        renamed = {each: self.fresh("a") for each in passed}
        parameters = list(renamed.values())
        arguments = [scope.renamed.get(each, each) for each in passed]
        text = self.write_here(expr, replace(home, renamed=renamed))
        match self.random.randrange(5):
            case 0:
                lines.append(
                    f"def {title}({', '.join(parameters)}) {{\n  {self.let_line('it', text)}\n  return it\n}}"
                )
            case 1:
                lines.append(f"def {title}({', '.join([*parameters, f'it = {text}'])}) = it")
            case 2:  # one that calls itself remembers its results
                again = f"{title}({', '.join([*parameters, 'rounds - 1'])})"
                head = f"{title}({', '.join([*parameters, 'rounds = 1'])})"
                lines.append(f"def {head} = if rounds > 0 then {again} else {text}")
            case _:
                lines.append(f"def {title}({', '.join(parameters)}) = {text}")
        if self.sometimes(0.2):
            arguments = [f"{parameter} = {argument}" for parameter, argument in zip(parameters, arguments)][
                ::-1
            ]
        return f"{title}({', '.join(arguments)})"


def file_let(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    if expr.reads - {RULES}:
        return None
    title, home = speller.fresh("c"), speller.home_for(expr, scope)
    if home is speller.main and speller.base is not home:
        speller.add_decoy(title, speller.base)
    home.declarations.append(speller.let_line(title, speller.write_here(expr, Scope(home))))
    return scope.file.prefix(home) + title


def file_param(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    if expr.reads:
        return None
    title, home = speller.fresh("c"), speller.home_for(expr, scope)
    home.declarations.append(speller.param_line(title, expr, home))
    return scope.file.prefix(home) + title


def file_def(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    home = speller.home_for(expr, scope)
    return scope.file.prefix(home) + speller.function(expr, scope, Scope(home), home.declarations)


def model_let(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    if not scope.body or expr.reads - {RULES} - scope.members:
        return None
    title, home = speller.fresh("m"), Scope(scope.file, scope.body, scope.members)
    speller.add_decoy(title, scope.file)
    scope.body.lines.append(speller.let_line(title, speller.write_here(expr, home)))
    return title


def model_param(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    if not scope.body or expr.reads:
        return None
    title = speller.fresh("m")
    if speller.sometimes(0.2):  # in its own line, the name means the file's
        scope.file.declarations.append(speller.param_line(title, expr, scope.file))
        scope.body.params.append(f"param {title} = {title}")
    else:
        speller.add_decoy(title, scope.file)
        scope.body.params.append(speller.param_line(title, expr, scope.file))
    return title


def model_def(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    if not scope.body:
        return None
    return speller.function(expr, scope, Scope(scope.file, scope.body, scope.members), scope.body.lines)


def step_let(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    if scope.steps is None or expr.reads - {RULES} - scope.members - scope.bound:
        return None
    title = speller.fresh("s")
    speller.add_decoy(title, scope.file)
    scope.steps.append(speller.let_line(title, speller.write_here(expr, scope)))
    return title


def in_a_list(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    """Hides from the analyses of ormsc what kind of expression it is."""
    return f"first([{speller.write_here(expr, replace(scope, steps=None))}] + [])"


def inner_question(speller: Speller, expr: Expr, scope: Scope) -> str | None:
    """The number becomes the value of a small model, which is solved in the middle of whatever needs it."""
    if not expr.numeric:
        return None
    title, word = speller.fresh("Pay"), speller.random.choice(["param", "state"])
    scope.file.declarations.append(
        f"model {title} {{ {word} due; decision pay_{title} {{ cost due; finish }}; minimize cost }}"
    )
    return f"value({title}({speller.write_here(expr, replace(scope, steps=None))}))"


PLACEMENTS: list[Callable[[Speller, Expr, Scope], str | None]] = [
    file_let,
    file_param,
    file_def,
    model_let,
    model_let,
    model_param,
    model_def,
    step_let,
    in_a_list,
    inner_question,
]
