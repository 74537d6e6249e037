"""Cutting a long text into passages, so that no sentence drowns in the vector of the whole."""

import re

LONGEST = 240
_SHORTEST = 60
_SENTENCE_END = re.compile(r"[.!?…؟।][\"')\]*”’]{0,3}\s|[。！？\n]")


def passages(text: str) -> list[str]:
    """The text if it is short, or else its sentences: short ones joined, overlong ones cut at a space."""
    if len(text) <= LONGEST:
        return [text]
    found, start = [], 0
    while start < len(text):
        limit = start + LONGEST
        if end := _SENTENCE_END.search(text, start + _SHORTEST, limit):
            stop = end.end()
        elif limit >= len(text):
            stop = len(text)
        else:
            stop = text.rfind(" ", start + _SHORTEST, limit) + 1 or limit
        if passage := text[start:stop].strip():
            found.append(passage)
        start = stop
    return found or [text]
