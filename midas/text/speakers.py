"""Whose words an English question asks about."""

import re
from collections.abc import Callable

_FIRST_PERSON = re.compile(r"\bI\b|(?i:\b(?:my|mine|myself|i'(?:m|ve|d)|(?:did|do|have|am|was) i)\b)")
_SAID_BY_YOU = re.compile(
    r"(?i)\b(?:did you|you(?:'ve| have| had)? (?:said|told|gave|wrote|made|\w{3,}ed)|your (?:earlier|previous|last))\b"
)
_NAME = re.compile(r"(\w+)(['’]s\b)?")


def asks_about_self(question: str) -> bool:
    return _FIRST_PERSON.search(question) is not None


def asks_about_listener(question: str) -> bool:
    return _SAID_BY_YOU.search(question) is not None


def in_first_person(question: str, is_speaker: Callable[[str], bool]) -> str:
    """Turn "Ana's cat" into "my cat". People rarely say their own names, so a name misleads a vector."""

    def rewritten(word: re.Match[str]) -> str:
        reads_as_a_name = word[2] or not word[1].islower()  # a client called "cursor" is not every cursor
        return ("my" if word[2] else "I") if reads_as_a_name and is_speaker(word[1]) else word[0]

    return _NAME.sub(rewritten, question)
