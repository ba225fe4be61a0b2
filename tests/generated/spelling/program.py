"""Writes a program's files.

Besides the speller's choices, each spelling orders the lines and the queries anew, and keeps or drops each
domain, start value, `symmetry`, `known`, `bound`, `prefer` and `view`.
"""
from dataclasses import dataclass, replace
from random import Random
from typing import Sequence

from meaning.expressions import ENUM, Expr, literal, pattern_names, pattern_text
from meaning.program import Program, Question, Subject
from meaning.rules import Argument, Decision, Draw, Step
from meaning.values import COLOURS
from spelling.source import Body, Scope, Style, interleave
from spelling.speller import Speller

Query = Question | Subject

# Play never enters these, but where ormsc cannot tell what a `become` leads to, it must allow for them.
BYSTANDERS = [
    "model Idle { decision idle { chance k in 1..2; reward k; finish }; maximize reward }",
    "model Idle { decision idle { adversary k in 1..2; cost k; finish }; minimize max cost }",
    "model Idle { decision idle { become Idle + Idle }; minimize steps }",
    "partizan game Idle { decision idle { when turn == Left; finish } }",
    "impartial game Idle { decision idle { finish }; misere }",
]


@dataclass
class Spelling:
    files: dict[str, str]  # the text under each name; the program is main.orms
    defines: list[str]  # flags that every run needs
    queries: list[Query]  # in the order of their results


def block(speller: Speller, lines: list[str]) -> str:
    if speller.sometimes(0.2):
        return f"{{ {'; '.join(lines)} }}"
    return "{\n" + "".join("  " + line.replace("\n", "\n  ") + "\n" for line in lines) + "}"


def write_words(speller: Speller, keyword: str, names: frozenset[str]) -> list[str]:
    """Perhaps a `label`, `say` or `pick` line that shows some of the names. It must change no answer."""
    if speller.style.plain or not speller.sometimes(0.2):
        return []
    shown = [name for name in sorted(names - {"turn", "stuck", "_"}) if speller.sometimes(0.7)]
    clauses = speller.random.choice(["", "", " if 1 < 2", " if 2 < 1", " for word_pass in 1..2"])
    return [f"{keyword} {', '.join(['0.5', *shown])}{clauses}"]


def write_steps(speller: Speller, steps: Sequence[Step], scope: Scope, is_decision: bool = False) -> str:
    lines: list[str] = []
    known = scope.members | scope.bound
    scope = replace(scope, steps=lines)
    for step in steps:
        lines.append(speller.write(step.text(), scope))
        if isinstance(step, Draw):
            scope = replace(scope, bound=scope.bound | pattern_names(step.pattern))
        lines += write_words(speller, "say", scope.members | scope.bound)
        for keyword in ("label", "pick") if is_decision else ():
            lines += write_words(speller, keyword, known)
    return block(speller, lines)


def write_decision(speller: Speller, decision: Decision, scope: Scope) -> str:
    choices = [
        f"{pattern_text(each.pattern)} in {speller.write(each.expr, scope)}" for each in decision.choices
    ]
    bound = pattern_names(tuple(each.pattern for each in decision.choices)) | {"turn"}
    head = f"decision {decision.name}" + (f"({', '.join(choices)})" if choices else "")
    return f"{head} {write_steps(speller, decision.steps, replace(scope, bound=bound), True)}"


def write_argument(speller: Speller, argument: Argument, body: Body, domains: float) -> str:
    line, outside = f"{argument.word} {argument.name}", Scope(speller.rules_file)
    if speller.sometimes(domains):
        params = frozenset(each.name for each in body.rules.arguments if each.word == "param")
        scope = Scope(speller.rules_file, body, params) if argument.word == "state" else outside
        line += ": " + speller.write(argument.domain, scope)
    if argument.name not in body.required:
        line += " = " + speller.write(argument.default, outside)
    return line


def write_rules(speller: Speller, body: Body) -> None:
    rules, file = body.rules, speller.rules_file
    scope = Scope(file, body, frozenset(argument.name for argument in rules.arguments) | {"stuck"})
    domains = speller.random.choice([0, 0.5, 1, 1])
    arguments = [write_argument(speller, each, body, domains) for each in rules.arguments if each.word]
    decisions = [write_decision(speller, decision, scope) for decision in rules.decisions]
    terminals = [
        f"terminal {speller.write(terminal.condition, scope)}"
        + (" " + write_steps(speller, terminal.amounts, scope) if terminal.amounts else "")
        for terminal in rules.terminals
    ]
    others = [rules.objective.text()] if rules.kind == "model" else ["misere"] if rules.misere else []
    if rules.objective.discount != 1:
        others.append("discount " + speller.write(literal(rules.objective.discount), Scope(file)))
    if speller.sometimes(0.6):
        others += [
            f"symmetry {name} = {speller.write(value, scope)}" for name, value in rules.symmetry.items()
        ]
    if speller.sometimes(0.7):
        others += [f"prefer {way} {name}" for name, way in rules.preferences.items()]
    others += [f"sees {player} = {speller.write(seen, scope)}" for player, seen in rules.sees.items()]
    if rules.known and speller.sometimes(0.7):
        others.append("known " + " if ".join(speller.write(expr, scope) for expr in rules.known))
    for word, expr, probability in (
        ("estimate", rules.estimate, 1),
        ("bound", rules.bound, 0.4),
        ("view", rules.view, 0.5),
    ):
        if expr and speller.sometimes(probability):
            others.append(f"{word} {speller.write(expr, scope)}")
    for title, rule in rules.policies.items():
        file.declarations.append(f"policy {title} for {rules.name} = {speller.write(rule, scope)}")

    arguments = (
        arguments + body.params if body.by_position else interleave(speller.random, arguments, body.params)
    )
    others += body.lines + write_words(speller, "say", scope.members)
    speller.random.shuffle(others)
    runs = (arguments, decisions, terminals, others)
    lines = interleave(speller.random, *runs) if speller.rate else [line for run in runs for line in run]
    head = "model" if rules.kind == "model" else rules.kind + " game"
    file.declarations.append(f"{head} {rules.name} {block(speller, lines)}")


def write_query(speller: Speller, query: Query) -> str:
    text = speller.write(query.expr, Scope(speller.main))
    if isinstance(query, Subject):
        return "solve " + text
    if not speller.sometimes(speller.rate / 2):
        return "print " + text
    return speller.random.choice([f"table {text} for _ in [0]", f"grid {text} for _ in [0] for _ in [1]"])


def spell(
    program: Program,
    queries: Sequence[Query],
    random: Random,
    style: Style = Style(),
    extras: Sequence[Expr] = (),
) -> Spelling:
    """`extras` are further declarations for the main file."""
    speller = Speller(random, style)
    for rules in program.rules:
        required = {
            argument.name for argument in rules.arguments if argument.word and speller.sometimes(0.15)
        }
        speller.bodies[rules] = Body(rules, speller.sometimes(0.5), required)
    for body in speller.bodies.values():
        write_rules(speller, body)
    if not style.plain and speller.sometimes(0.3):
        speller.rules_file.declarations.append(random.choice(BYSTANDERS))
    for extra in extras:
        speller.main.declarations.append(speller.write(extra, Scope(speller.main)))
    order = list(queries) if style.plain else random.sample(queries, len(queries))
    query_lines = [write_query(speller, query) for query in order]
    if speller.uses_enum:
        speller.base.declarations.append(f"enum {ENUM.template} = {', '.join(each.name for each in COLOURS)}")

    files = {}
    for file in speller.files:
        own = query_lines if file is speller.main else []
        random.shuffle(file.declarations)
        lines = file.declarations + own if style.plain else interleave(random, file.declarations, own)
        files[file.name + ".orms"] = "".join(line + "\n" for line in lines)
    return Spelling(files, speller.defines, order)
