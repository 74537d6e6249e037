"""Splitting a command line into the simple commands that it would run. Nothing is ever run."""

import re
from collections.abc import Iterator

from .lexicon.programs import MEANINGS, SHELLS, SQL_CLIENTS, TOOLS, WRAPPERS

PROGRAMS = frozenset({*SHELLS, *SQL_CLIENTS, *WRAPPERS, *TOOLS, *(name.split()[0] for name in MEANINGS)} - {"!", "{"})
REDIRECT = "\0>"  # starts a made-up command that stands for writing to a file

_QUOTED = r"""'[^']*+'|"(?:[^"\\]|\\.)*+"|\\."""
_PIECE = rf"""(?sx)
    (?P<comment>(?<!\S)\#[^\n]*+)
  | (?P<ignored>\d?>&[\d-]|[\d&]?>>?\s*+/dev/null|\\\n|<<<|<(?!\())
  | (?P<redirect>[\d&]?>[>|]?(?!\())
  | (?P<pipe>\|(?!\|)&?)
  | (?P<separator>&&|\|\||[;&\n()`]|[$<>]\()
  | (?P<word>(?:{_QUOTED}|\$(?!\()|[^\s;&|()<>`$])++)
"""
_HEREDOC = r"""(?<!<)<<-?[ \t]*+(['"]?)(\w++)\1"""


def pipelines(line: str) -> Iterator[list[list[str]]]:
    """Each pipeline's commands, as words without their quotes. A here-document becomes an `echo` into its command."""
    pipeline: list[list[str]] = [[]]
    redirected = False
    for piece in re.finditer(_PIECE, _without_heredocs(line)):
        if piece.lastgroup == "word":
            word = re.sub(_QUOTED, _unquoted, piece[0], flags=re.DOTALL)
            yield from _substitutions(piece[0])
            if redirected:
                yield [[REDIRECT, word]]
            else:
                pipeline[-1].append(word)
        elif piece.lastgroup == "pipe":
            pipeline.append([])
        elif piece.lastgroup == "separator":
            if piece[0] in ("$(", "`") and pipeline[-1]:
                pipeline[-1].append("$substituted")
            yield [command for command in pipeline if command]
            pipeline = [[]]
        redirected = piece.lastgroup == "redirect"
    yield [command for command in pipeline if command]


def _unquoted(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] == "\\":
        return text[1:]
    return text[1:-1] if text[0] == "'" else re.sub(r'\\(["\\])', r"\1", text[1:-1])


def _substitutions(word: str) -> Iterator[list[list[str]]]:
    """Double quotes do not keep `$(...)` from running."""
    for quoted in re.findall(_QUOTED, word, flags=re.DOTALL):
        if quoted[0] == '"':
            for dollar, backticks in re.findall(r"(?<!\\)(?:\$\(([^)]*+)|`([^`]*+)`)", quoted):
                yield from pipelines((dollar or backticks).replace('"', " "))


def _without_heredocs(text: str) -> str:
    lines, kept = iter(text.split("\n")), []
    for line in lines:
        if found := re.search(_HEREDOC, line):
            body = []
            for inner in lines:
                if inner.strip() == found[2]:
                    break
                body.append(inner)
            else:  # never closed, so it may be no here-document at all
                kept += [line, *body]
                break
            quote = "'" if found[1] else '"'
            start = max(line.rfind(mark, 0, found.start()) for mark in ";&(") + 1
            echo = f"echo {quote}{chr(10).join(body).replace(quote, ' ')}{quote} | "
            line = line[:start] + echo + line[start : found.start()] + line[found.end() :]
        kept.append(line)
    return "\n".join(kept)
