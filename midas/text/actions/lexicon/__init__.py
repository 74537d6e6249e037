"""The word lists, and the three shapes in which they are written."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def expand(listing: str) -> Iterator[tuple[str, ...]]:
    """The phrases of a list with commas between them, where `(a|b|)` is a choice of a, b or nothing."""
    for entry in listing.split(","):
        for choice in itertools.product(*(piece.split("|") for piece in re.split(r"[()]", entry))):
            if phrase := tuple("".join(choice).split()):
                yield phrase


def table(text: str) -> dict[str, str]:
    """Entries of the form `name: listing`, with semicolons between them."""
    return {name.strip(): listing for name, _, listing in (entry.partition(":") for entry in text.split(";"))}


class Phrases:
    """Phrases to look for among words. They are expanded on first use, which keeps the import quick."""

    def __init__(self, *listings: str) -> None:
        self.listing = ",".join(listings)

    @functools.cached_property
    def _all(self) -> frozenset[tuple[str, ...]]:
        return frozenset(expand(self.listing))

    @functools.cached_property
    def _longest(self) -> dict[str, int]:
        """By first word."""
        return {phrase[0]: len(phrase) for phrase in sorted(self._all, key=len)}

    def at(self, words: Sequence[str], start: int = 0) -> int:
        """The length of the longest phrase that starts here, or 0."""
        most = min(self._longest.get(words[start], 0), len(words) - start) if start < len(words) else 0
        return next((n for n in range(most, 0, -1) if tuple(words[start : start + n]) in self._all), 0)

    def run(self, words: Sequence[str]) -> int:
        """How many words at the start are made up of these phrases."""
        place = 0
        while length := self.at(words, place):
            place += length
        return place

    def ending(self, words: Sequence[str]) -> int:
        """The length of the longest phrase that ends the words, or 0."""
        return next((n for n in range(min(len(words), 9), 0, -1) if tuple(words[-n:]) in self._all), 0)

    def find(self, words: Sequence[str]) -> int | None:
        return next((start for start in range(len(words)) if self.at(words, start)), None)

    def occur_in(self, words: Sequence[str]) -> bool:
        return self.find(words) is not None
