"""Finding a verb in any of its forms, and the senses that it has."""

import functools
from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from .lexicon import expand, verbs, word_set

Form = Enum("Form", "BASE THIRD_PERSON GERUND PAST NOUN")


class Verb(NamedTuple):
    base: str  # with its particle: "turn off"
    form: Form
    places: tuple[int, ...]  # of its words


@functools.cache
def _senses() -> dict[str, set[str]]:
    senses = {" ".join(phrase): {phrase[0]} for phrase in expand(verbs.OTHERS)}
    for sense, listing in verbs.SENSES.items():
        for phrase in expand(listing):
            senses.setdefault(" ".join(phrase), set()).add(sense)
    return senses


@functools.cache
def _endings() -> dict[str, list[list[str]]]:
    """For each first word of a verb, the words that may complete it, longest first."""
    endings: dict[str, list[list[str]]] = {}
    for first, *rest in sorted(map(str.split, _senses()), key=len, reverse=True):
        endings.setdefault(first, []).append(rest)
    return endings


@functools.cache
def _irregular() -> dict[str, tuple[str, Form]]:
    forms = {word: (base, Form.PAST) for base, words in verbs.IRREGULAR.items() for word in words.split()}
    forms |= {word: (base, Form.GERUND) for word, (base, _) in forms.items() if word.endswith("ing")}
    nouns = {word: (base, Form.NOUN) for base, words in verbs.NOUNS.items() for word in words.split()}
    return forms | nouns | {f"{word}s": entry for word, entry in nouns.items()}


@functools.cache
def _narrow_senses() -> list[tuple[str, frozenset[str], frozenset[str]]]:
    entries = (entry.replace("/", ":").split(":") for entry in verbs.NARROW_SENSES.split(";"))
    return [(sense.strip(), word_set(bases), word_set(objects)) for sense, bases, objects in entries]


def _stems(word: str) -> Iterator[tuple[str, Form]]:
    yield word, Form.BASE
    if word in _irregular():
        yield _irregular()[word]
    for ending, form in (("ing", Form.GERUND), ("ed", Form.PAST), ("es", Form.THIRD_PERSON), ("s", Form.THIRD_PERSON)):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
            yield from ((base, form) for base in (stem + "e", stem, undoubled, stem.removesuffix("i") + "y"))


def verb_at(words: Sequence[str], start: int = 0) -> Verb | None:
    """The known verb that starts here. Its particle may come after its object: "turn the flag off"."""
    for first, form in _stems(words[start]) if start < len(words) else ():
        for ending in _endings().get(first, ()):
            base, after = " ".join([first, *ending]), start + 1 + len(ending)
            if list(words[start + 1 : after]) == ending:
                return Verb(base, form, tuple(range(start, after)))
            if len(ending) == 1 and (place := _particle(words, start, ending[0])):
                return Verb(base, form, (start, place))
    return None


def _particle(words: Sequence[str], start: int, particle: str) -> int | None:
    for place in range(start + 2, min(len(words), start + 9)):
        if words[place] == particle and words[place - 1] not in ("the", "to", "a"):
            following = words[place + 1] if place + 1 < len(words) else "to"
            if following in verbs.AFTER_A_PARTICLE or particle == "know":
                return place if particle in verbs.PARTICLES else None
            if particle in ("off", "back", "up") and following in ("the", "my", "our", "his", "her", "their"):
                return place
    return None


def senses_of(base: str, objects: Collection[str] = ()) -> frozenset[str]:
    first, _, particle = base.partition(" ")
    # "Push out" has the narrow senses of "push", but "push back" has none of them.
    names = {base.replace(" ", "-"), *([first] if particle in ("out", "up", "over", "off", "down", "care of") else [])}
    narrow = {sense for sense, bases, nouns in _narrow_senses() if names & bases and not nouns.isdisjoint(objects)}
    return frozenset(_senses().get(base, {base}) | narrow)


@functools.lru_cache(maxsize=256)
def loose_senses(base: str) -> frozenset[str]:
    """What the verb of an approval may mean besides."""
    return frozenset(sense for sense, listing in verbs.LOOSELY.items() if base in map(str.strip, listing.split(",")))


@functools.lru_cache(maxsize=256)
def families_of(senses: frozenset[str]) -> frozenset[str]:
    """The senses with their families."""
    return senses | {family for family, members in verbs.FAMILIES.items() if not senses.isdisjoint(members.split())}


def is_known(base: str) -> bool:
    return base in _senses()


def is_literal(base: str) -> bool:
    return is_known(base) and base not in verbs.IDIOMATIC
