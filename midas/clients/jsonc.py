"""JSON with comments and trailing commas, edited by splicing so that every other character stays.

Blanking the comments leaves plain JSON with the same offsets, so the standard decoder does all the parsing.
"""

import json
import re
from typing import Any, NamedTuple

from .changes import REMOVED, Change, newline_of

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
# Each pattern passes over long stretches in one match, and captures what is to be blanked.
_COMMENTS = re.compile(rf'(?:[^"/]++|{_STRING})++|(//[^\r\n]*+|/\*.*?\*/)|/\*.*', re.DOTALL)
_TRAILING_COMMAS = re.compile(rf'(?:[^",]++|{_STRING}|,(?!\s*+[\]}}]))++|(,)', re.DOTALL)
_NEXT = re.compile(r"[^\s:,]")
_COMMA = re.compile(r"\s*+,")
_value_at = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    """A file that is empty, or all comments, is an empty object."""
    try:
        return json.loads(text)  # Claude Code's file can have megabytes, and has no comments
    except ValueError:
        plain = _blank(_TRAILING_COMMAS, _blank(_COMMENTS, text))
        return json.loads(plain) if plain.strip() else {}


def same(one: Any, other: Any) -> bool:
    return bool(one == other)


def apply(text: str, change: Change) -> str:
    if not _blank(_COMMENTS, text).strip():
        newline = newline_of(text)
        text += f"{newline if text and not text.endswith(newline) else ''}{{}}{newline}"
    container = _Container(text, change.place[:-1])
    key = change.place[-1]
    matches = [member for member in container.members if member.key == key]
    if change.value is REMOVED:
        text = container.without(matches[-1])
        return apply(text, change) if len(matches) > 1 else text
    return container.replacing(matches[-1], change.value) if matches else container.adding(key, change.value)


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[1]) if found[1] else found[0], text)


class _Container:
    """The object or array at a place in a valid text. Of two equal keys the last counts, as it does for clients."""

    def __init__(self, text: str, place: tuple[str | int, ...]) -> None:
        self._text, self._newline = text, newline_of(text)
        self._code = _blank(_COMMENTS, text)
        self._plain = _blank(_TRAILING_COMMAS, self._code)
        self._enter(self._next(0))
        self._step = (self.members and self._indent_at(self.members[0].start)) or "  "
        for key in place:
            self._enter({member.key: member for member in self.members}[key].value_start)

    def replacing(self, member: _Member, value: Any) -> str:
        spelled = self._spell(value, self._indent_at(member.start))
        return self._text[: member.value_start] + spelled + self._text[member.end :]

    def adding(self, key: str | int, value: Any) -> str:
        text, last = self._text, self.members[-1] if self.members else None
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        end = len(text[: self._close].rstrip())  # after any comments
        gap = text[end : self._close]
        outer = self._indent_at(self._open)
        if last and "\n" not in gap:
            addition = f" {label}{json.dumps(value)}"
        else:
            starts_a_line = last and "\n" in text[self._open : last.start]
            indent = self._indent_at(last.start) if last and starts_a_line else outer + self._step
            addition = f"{self._newline}{indent}{label}{self._spell(value, indent)}"
            if "\n" in gap:
                end += len(gap) - len(gap.lstrip(" \t"))
            else:
                addition += self._newline + outer
        if not last:
            return text[:end] + addition + text[end:]
        if _COMMA.match(self._code, last.end):  # only a file that has trailing commas gets another
            return f"{text[:end]}{addition},{text[end:]}"
        return f"{text[: last.end]},{text[last.end : end]}{addition}{text[end:]}"

    def without(self, member: _Member) -> str:
        text, position = self._text, self.members.index(member)
        before, after = text[: member.start].rstrip(" \t"), text[member.end :]
        if comma := _COMMA.match(self._code, member.end):
            after = text[member.end : comma.end() - 1] + text[comma.end() :]
        elif position:
            at = self._code.index(",", self.members[position - 1].end)
            before = before[:at] + before[at + 1 :]
        if before.endswith("\n"):
            rest_of_line, ending, later = after.partition("\n")
            is_alone = ending and not rest_of_line.strip()
            after = later if is_alone else self._indent_at(member.start) + after.lstrip(" \t")
        if len(self.members) == 1 and len(before.rstrip()) == self._open + 1 and after.lstrip()[0] in "]}":
            return before.rstrip() + after.lstrip()
        return before + after

    def _enter(self, start: int) -> None:
        self._open, self.members = start, list[_Member]()
        at = self._next(start + 1)
        while self._plain[at] not in "]}":
            key, value_start = len(self.members), at
            if self._plain[start] == "{":
                key, key_end = _value_at(self._plain, at)
                value_start = self._next(key_end)
            end = _value_at(self._plain, value_start)[1]
            self.members.append(_Member(key, at, value_start, end))
            at = self._next(end)
        self._close = at

    def _next(self, at: int) -> int:
        return next(_NEXT.finditer(self._plain, at)).start()

    def _indent_at(self, at: int) -> str:
        line = self._text[self._text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _spell(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._step, ensure_ascii=False).replace("\n", self._newline + indent)
