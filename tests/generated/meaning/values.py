"""The language's values in Python, and their printed form.

Bools, texts, tuples and sets are Python's own.
"""
from dataclasses import dataclass
from typing import Any, Callable

Value = Any
Number = Any  # int, Fraction or an infinite float: mypy cannot follow arithmetic on their union
INF = float("inf")


class ListValue(tuple[Value, ...]):
    """A list, which unlike Python's can be part of a state."""


class MapValue(dict[Value, Value]):
    """A map. It is never changed once it is made."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


@dataclass(frozen=True, order=True)
class Member:
    """A member of an enum."""

    index: int
    name: str


@dataclass(frozen=True)
class Move:
    """A decision with its arguments."""

    name: str
    arguments: tuple[Value, ...]


LEFT, RIGHT = Member(0, "Left"), Member(1, "Right")
COLOURS = (Member(0, "Red"), Member(1, "Green"), Member(2, "Blue"))


def opponent(player: Member) -> Member:
    return RIGHT if player == LEFT else LEFT


def elements(collection: Value) -> list[Value]:
    """In the order in which `for` visits them."""
    return sorted(collection) if isinstance(collection, (frozenset, MapValue)) else list(collection)


def element(collection: Value, *indices: Value) -> Value:
    for index in indices:
        collection = collection[index if isinstance(collection, MapValue) else index - 1]
    return collection


def replaced(collection: Value, indices: list[Value], new: Value) -> Value:
    if not indices:
        return new
    index = indices[0]
    part = replaced(element(collection, index), indices[1:], new)
    if isinstance(collection, MapValue):
        return MapValue({**collection, index: part})
    return type(collection)((*collection[: index - 1], part, *collection[index:]))


def show(value: Value, name_of: Callable[[Member | Move], str] = lambda named: named.name) -> str:
    """As it is typed, and as it is printed inside another value."""

    def listed(values: Value) -> str:
        return ", ".join(show(each, name_of) for each in values)

    match value:
        case bool():
            return str(value).lower()
        case str():
            return f'"{value}"'
        case Member():
            return name_of(value)
        case Move():
            return name_of(value) + (f"({listed(value.arguments)})" if value.arguments else "")
        case ListValue() | list():
            return f"[{listed(value)}]"
        case tuple():
            return f"({listed(value)}{',' if len(value) == 1 else ''})"
        case frozenset():
            return f"{{{listed(elements(value))}}}"
        case MapValue():
            pairs = (f"{show(key, name_of)}: {show(value[key], name_of)}" for key in elements(value))
            return f"{{{', '.join(pairs) or ':'}}}"
    return str(value)


def printed(value: Value) -> str:
    return value if isinstance(value, str) else show(value)


def split_list(text: str) -> list[str]:
    """The elements of a printed list. No generated text holds a bracket or a comma."""
    items, depth, start = [], 0, 1
    for at, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 or (depth == 1 and character == ","):
            items.append(text[start:at].strip())
            start = at + 1
    return [item for item in items if item]
