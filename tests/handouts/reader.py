"""Reads a typeset functional equation as a student would, and computes its f. It knows the conventions of
mathematics and nothing of ormsc. Each rule gives a function of the variables' values."""

import math
import operator as op
import re
from fractions import Fraction
from functools import cache

TOKEN = r"\\(?:text|mathit|operatorname|begin|end)\{[^}]*\}|\\[a-z]+|\\.|\d+(?:\.\d+)?|\S"
UNSEEN = r"\\\\\n& (\\quad )?\\qquad|\\(left|right)\.?|\\,|\\q?quad|&|\{\}|\\(begin|end)\{aligned\}"
RELATIONS = {"=": op.eq, r"\ne": op.ne, "<": op.lt, r"\le": op.le, ">": op.gt, r"\ge": op.ge}
RELATIONS |= {r"\in": lambda x, xs: x in xs, r"\notin": lambda x, xs: x not in xs}
OPERATORS = {r"\sum": sum, r"\prod": math.prod, r"\min": min, r"\max": max}
BRACKETS = {r"\lfloor": (r"\rfloor", math.floor), r"\lceil": (r"\rceil", math.ceil), "«": ("»", abs)}
CONSTANTS = {r"\text{true}": True, r"\text{false}": False, r"\infty": math.inf}
OUTCOMES = range(-9, 10)  # of a sum that names only its variable


class NoCase(Exception):
    """No case of a definition holds, or no decision is allowed."""


def each(passes, body, env):
    for inner in passes(env):
        try:
            yield body(inner)
        except NoCase:
            pass


def reduced(symbol, values):
    if not (values := list(values)) and symbol in (r"\min", r"\max"):
        raise NoCase
    return OPERATORS[symbol](values)


def only_if(condition, value):
    def guarded(env):
        if not condition(env):
            raise NoCase
        return value(env)

    return guarded


def first_of(cases):
    def first(env):
        for value in each(lambda e: cases, lambda case: case(env), env):
            return value
        raise NoCase

    return first


def apply(function, *parts):
    return lambda env: function(*(part(env) for part in parts))


class Reader:
    def __init__(self, latex):
        latex = latex.replace(r"\left|", "«").replace(r"\right|", "»")
        latex = re.sub(r"\\\\\n& \\quad (?=\s*(=|\\text\{(if|subject)))", "", latex)
        self.tokens = re.findall(TOKEN, re.sub(UNSEEN, "", latex)) + [r"\\", "end"]
        self.shared, self.scope, self.cases = {}, {}, []
        self.when = []  # the conditions of the line being read, which its first min or max obeys
        while not self.accept("end"):
            self.line()
        self.f = cache(lambda *state: first_of(self.cases)(dict(zip(self.state, state))))

    def accept(self, *tokens):
        return self.tokens.pop(0) if self.tokens[0] in tokens else None

    def before(self, closing, value):
        assert self.accept(closing), f"expected {closing} at {' '.join(self.tokens[:9])}"
        return value

    def group(self):
        self.before("{", None)
        return self.before("}", self.expression())

    def some(self, rule):
        items = [rule()]
        while self.accept(","):
            items.append(rule())
        return items

    def name(self):
        name = self.tokens.pop(0)
        if name in ("Q", r"\xi"):
            name += "".join(self.tokens.pop(0) for _ in range(4))
        if name == r"\operatorname{Pr}":
            while not name.endswith(")"):
                name += self.tokens.pop(0)
        return name + (self.accept("'") or "")

    def arguments(self, rule):
        stage = self.before("}", self.accept("{") and self.some(rule)) if self.accept("_") else []
        if self.accept("["):
            return self.before("]", self.some(rule))
        return stage + (self.before(")", self.some(rule)) if self.accept("(") else [])

    def line(self):
        ends = self.accept(r"\text{except that }", r"\text{or else }")
        if self.accept(r"\text{with }"):
            self.scope = self.shared
        elif not self.accept(r"\text{where }", r"\text{and }", ","):
            self.scope = {}
        name, variables = self.name(), self.arguments(self.name)
        self.when = when = []
        self.before(self.tokens[0] if self.tokens[0] == r"\text{ means }" else "=", None)
        value = self.expression()
        if self.accept(r"\text{if }"):
            value = only_if(self.expression(), value)
        elif self.accept(r"\text{subject to }"):
            when.append(self.expression())
        if name == "f":
            self.state = variables
            self.cases.insert(len(self.cases) - bool(ends), value)
        else:
            (self.shared if name[0] == "Q" else self.scope)[name] = variables, value
        while self.accept(r"\\"):
            pass

    def expression(self):
        value = self.conjunction()
        if self.accept(r"\text{ or }"):
            rest = self.expression()
            return lambda env: value(env) or rest(env)
        word = self.accept(r"\text{ for all }", r"\text{ for some }")
        passes = word and self.clauses()
        return (lambda env: (all if "all" in word else any)(each(passes, value, env))) if word else value

    def conjunction(self):
        value = self.relation()
        rest = self.accept(r"\text{ and }") and self.conjunction()
        return (lambda env: value(env) and rest(env)) if rest else value

    def relation(self):
        if self.accept(r"\text{not }"):
            return apply(op.not_, self.relation())
        value, links = self.sum(), []
        while sign := self.accept(*RELATIONS):
            links.append(apply(RELATIONS[sign], value, value := self.sum()))
        return (lambda env: all(link(env) for link in links)) if links else value

    def sum(self):
        value = apply(op.neg, self.product()) if self.accept("-") else self.product()
        while sign := self.accept("+", "-"):
            value = apply(op.add if sign == "+" else op.sub, value, self.product())
        return apply(op.mod, value, self.sum()) if self.accept(r"\text{ mod }") else value

    def product(self):
        value = self.power()
        starts = r"[a-zA-Z\d(\[«]$|\d|\\(frac|sum|prod|min|max|l?floor|lceil|mathit|operatorname|xi|text\{power)"
        while (sign := self.accept(r"\cdot", "/")) or re.match(starts, self.tokens[0]):
            value = apply((lambda a, b: Fraction(a) / b) if sign == "/" else op.mul, value, self.power())
        return value

    def power(self):
        value = self.atom()
        if self.accept("!"):
            return apply(lambda n: math.factorial(int(n)), value)
        return apply(lambda a, b: Fraction(a) ** b, value, self.group()) if self.accept("^") else value

    def clause(self):
        """Gives the passes for some values of the variables."""
        if self.tokens[1] == r"\in" or self.tokens[1] == "=" and self.tokens[0] in "di":
            name = self.name()
            values = self.sum() if self.accept(r"\in") else self.accept("=") and apply(lambda *xs: xs, *self.some(self.sum))
        else:
            start, low = self.tokens[:], self.sum()
            if self.tokens[:3:2] != [r"\le", r"\le"]:
                self.tokens = start
                holds = self.expression()
                return lambda env: [env] * holds(env)
            name = self.before(r"\le", self.accept(r"\le") and self.name())
            values = apply(lambda a, b: range(int(a), int(b) + 1), low, self.sum())
        return lambda env: [env | {name: x} for x in values(env)]

    def clauses(self):
        def passes(env, clauses=self.some(self.clause)):
            return [e for one in clauses[0](env) for e in passes(one, clauses[1:])] if clauses else [env]

        return passes

    def limits(self):
        self.before("{", None)
        if self.tokens[1] != "}" and (self.tokens[1] != "=" or self.tokens[3] != "}"):
            return self.before("}", self.clauses())
        name, values = self.name(), lambda env: OUTCOMES
        if not self.accept("}"):
            low = self.before("^", self.before("}", self.accept("=") and self.sum()))
            values = apply(lambda a, b: range(int(a), int(b) + 1), low, self.group())
        return lambda env: [env | {name: x} for x in values(env)]

    def decision(self):
        self.when = when = []
        value = self.sum()
        self.tokens.pop(0)  # its name
        if self.accept(r"\text{, with }"):
            when.append(self.expression())
        return only_if(self.expression(), value) if self.accept(r"\text{, if }") else value

    def case(self):
        value = self.expression()
        if self.accept(r"\text{if }", r"\text{else if }"):
            return only_if(self.expression(), value)
        return self.before(r"\text{otherwise}", value)

    def rows(self, rule):
        return [rule()] + (self.rows(rule) if self.accept(r"\\") else self.before(r"\end{cases}", []))

    def operator(self, symbol):
        when, self.when = self.when, []
        if self.accept("_"):
            passes = self.limits()
            body = only_if(lambda env: all(holds(env) for holds in when), self.product())
            return lambda env: reduced(symbol, each(passes, body, env))
        if self.accept(r"\begin{cases}"):
            items = self.rows(self.decision)
        else:
            closing = ")" if self.tokens.pop(0) == "(" else r"\}"
            items = self.some(self.expression)
            passes = self.before(closing, self.accept(":") and self.clauses())
            if passes:
                return lambda env: reduced(symbol, each(passes, items[0], env))
        return lambda env: reduced(symbol, each(lambda e: items, lambda item: item(env), env))

    def atom(self):
        if token := self.accept(*OPERATORS):
            return self.operator(token)
        if token := self.accept(*BRACKETS):
            return self.before(BRACKETS[token][0], apply(BRACKETS[token][1], self.expression()))
        if token := self.accept("(", "[", r"\{"):
            items = self.some(lambda: None if self.accept(r"\ldots") else self.expression())
            self.before({"(": ")", "[": "]", r"\{": r"\}"}[token], None)
            if None in items:
                return apply(lambda a, b: range(int(a), int(b) + 1), items[0], items[-1])
            if len(items) == 1:
                return items[0]
            return apply(lambda *xs: set(xs) if token == r"\{" else xs, *items)
        if self.accept(r"\frac"):
            return apply(lambda a, b: Fraction(a) / b, self.group(), self.group())
        if self.accept(r"\text{power}"):
            return apply(lambda a, b: Fraction(a) ** b, *self.arguments(self.expression))
        if self.accept(r"\begin{cases}"):
            return first_of(self.rows(self.case))
        if self.tokens[0] in CONSTANTS or self.tokens[0][0].isdigit():
            token = self.tokens.pop(0)
            return lambda env: CONSTANTS[token] if token in CONSTANTS else Fraction(token)
        name, scope = self.name(), self.scope
        arguments = [] if "Pr" in name else self.arguments(self.expression)

        def use(env):
            values = [argument(env) for argument in arguments]
            if name == "f":
                return self.f(*values)
            if name in env:
                return env[name]
            variables, value = scope.get(name) or self.shared[name]
            if values and not variables:
                return value(env)[int(values[0]) - 1]
            return value(env | dict(zip(variables, values)))

        return use
