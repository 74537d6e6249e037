"""TOML, edited one statement at a time so that every other line stays.

Given a whole file, tomlkit moves dotted keys into a new table, and deletes the next table's comment with the one
before it. So it is only given single statements.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from .changes import REMOVED, Change, Place, newline_of

_QUOTED = r""""(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+'"""
_LONG_QUOTED = r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}' + r"|'''.*?'{3,5}"
_TOKENS = re.compile(rf"{_LONG_QUOTED}|{_QUOTED}|#[^\n]*+|[\[\]{{}}\n]", re.DOTALL)
_KEY = re.compile(rf"""(?:{_QUOTED}|[^="']++)++""")
_DEPTHS = {"[": 1, "{": 1, "]": -1, "}": -1}


class _Statement(NamedTuple):
    text: str
    table: Place = ()  # that it opens, or stands in
    key: Place = ()  # empty for a heading; comments and blank lines have neither

    @property
    def place(self) -> Place:
        return self.table + self.key


def parse(text: str) -> Any:
    return tomllib.loads(text, parse_float=str)  # as text, so that nan equals itself


def same(one: Any, other: Any) -> bool:
    """A table that only its members implied goes with the last of them."""
    return bool(_without_empty_tables(one) == _without_empty_tables(other))


def apply(text: str, change: Change) -> str:
    newline = newline_of(text)
    statements = list(_statements(text + newline if text and not text.endswith("\n") else text))
    lines = [statement.text for statement in statements]
    holders = [at for at, each in enumerate(statements) if each.key and _is_within(change.place, each.place)]
    if holders and (change.value is not REMOVED or statements[holders[0]].place != change.place):
        lines[holders[0]] = _edit_value(statements[holders[0]], change)
    elif change.value is REMOVED:
        for at, statement in enumerate(statements):
            if _is_within(statement.place, change.place):
                lines[at] = ""
                if not statement.key and at and not lines[at - 1].strip():
                    lines[at - 1] = ""
    else:
        at, addition = _addition(statements, change)
        lines.insert(at, addition.replace("\n", newline))
    return "".join(lines)


def _statements(text: str) -> Iterator[_Statement]:
    start = depth = 0
    table: Place = ()
    for token in _TOKENS.finditer(text):
        depth += _DEPTHS.get(token[0], 0)
        if token[0] == "\n" and not depth:
            line, start = text[start : token.end()], token.end()
            if line.lstrip().startswith("["):
                yield _Statement(line, table := _only_place(line))
            elif line.strip() and not line.lstrip().startswith("#"):
                yield _Statement(line, table, _only_place(f"{_KEY.findall(line)[0]}= 0"))
            else:
                yield _Statement(line)


def _only_place(statement: str) -> Place:
    keys, inside = [], tomllib.loads(statement)
    while isinstance(inside, dict) and inside:
        ((key, inside),) = inside.items()
        keys.append(key)
    return tuple(keys)


def _edit_value(statement: _Statement, change: Change) -> str:
    import tomlkit  # 40 ms, which reading does not need

    *path, last = change.place[len(statement.table) :]
    document = tomlkit.parse(statement.text)
    container: Any = document
    for key in path:
        container = container[key]
    if change.value is REMOVED:
        del container[last]
    elif isinstance(container, list) and last == len(container):
        container.append(_inline(change.value))
    else:
        container[last] = _inline(change.value)
    return document.as_string()


def _addition(statements: list[_Statement], change: Change) -> tuple[int, str]:
    """Where a new key goes, and its lines. A server gets a table at the end, where it can swallow nothing."""
    parent = change.place[:-1]
    siblings = [
        at for at, each in enumerate(statements) if _is_within(each.place, parent) and _is_within(parent, each.table)
    ]
    if siblings and len(parent) > 1:
        table = statements[siblings[-1]].table
        return siblings[-1] + 1, _assignment(change.place[len(table) :], change.value)
    place, members = (
        (change.place, change.value) if isinstance(change.value, dict) else (parent, {change.place[-1]: change.value})
    )
    while len(members) == 1 and isinstance(inner := next(iter(members.values())), dict):
        place, members = (*place, *members), inner
    heading = "\n" * bool(statements) + f"[{_dotted(place)}]\n"
    return len(statements), heading + "".join(_assignment((key,), value) for key, value in members.items())


def _assignment(key: Place, value: Any) -> str:
    return f"{_dotted(key)} = {_inline(value).as_string()}\n"


def _dotted(key: Place) -> str:
    import tomlkit

    return tomlkit.key(key).as_string()


def _inline(value: Any) -> Any:
    import tomlkit

    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table


def _is_within(place: Place, outer: Place) -> bool:
    return place[: len(outer)] == outer


def _without_empty_tables(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: kept for key, each in value.items() if (kept := _without_empty_tables(each)) != {}}
