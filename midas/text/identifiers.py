"""Reading a tool's name as words."""

import re

_WORD_BREAK = re.compile(r"[_-]+|(?<=[a-z])(?=[A-Z])")


def in_words(name: str) -> str:
    """Both `delete_branch` and `deleteBranch` give "delete branch"."""
    return _WORD_BREAK.sub(" ", name).lower()
