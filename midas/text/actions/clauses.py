"""Splitting text into clauses."""

from collections.abc import Iterator
from typing import NamedTuple

from .lexicon import rules, speech, verbs
from .lexicon.nouns import DETERMINERS, POINTERS
from .verbs import Form, verb_at
from .words import Word, Words, split_words, texts

_ENDS = frozenset(".!?;\n…")
_PAUSES = frozenset([*",:—-()•", "but", "so", "then", "because"])


class Clause(NamedTuple):
    words: Words
    joiner: str  # the word or mark before it
    closer: str  # and the one after it
    sentence: int
    asks: bool = False  # its sentence has a question mark

    @property
    def plain(self) -> tuple[str, ...]:
        return texts(self.words)


def split_clauses(text: str) -> list[Clause]:
    """Quoted text is never split, so that no part of it can pass for the speaker's own words."""
    words = (*split_words(text), Word("."))
    plain = texts(words)
    clauses: list[Clause] = []
    questions = set()
    start, sentence, joiner, quote_ends = 0, 0, ".", ""
    for place, word in enumerate(plain):
        if quote_ends and place < len(plain) - 1:
            quote_ends = "" if word == quote_ends else quote_ends
        elif word == '"' or (word == ">" and place == start):
            quote_ends = '"' if word == '"' else "\n"
        elif word in _ENDS or word in _PAUSES or _joins_clauses(words, plain, place):
            if place > start:
                clauses.append(Clause(words[start:place], joiner, word, sentence))
            if place > start or word in _ENDS or joiner not in ("but", "then"):
                joiner = word
            if word == "?" and clauses:
                questions.add(clauses[-1].sentence)
            start, sentence = place + 1, sentence + (word in _ENDS)
    return list(_with_whole_bans([clause._replace(asks=clause.sentence in questions) for clause in clauses]))


def _joins_clauses(words: Words, plain: tuple[str, ...], place: int) -> bool:
    if plain[place] not in ("and", "since", "as"):
        return False
    following = plain[place + 1]
    if following in speech.SUBJECTS and following != "everyone":
        return not rules.LIMITS.at(plain, place) or (_ENDS | _PAUSES).isdisjoint(plain[place + 3 : place + 4])
    if plain[place] != "and":
        return False
    if following in speech.CLAUSE_STARTS:
        return True
    verb = verb_at(plain, place + 1)
    if verb is None or verb.form is not Form.BASE or words[place + 1].name:
        return following[0] == "`"
    after = words[min(place + 2, len(words) - 1)]
    is_a_name = after.name or (after.text not in _ENDS and not after.text.isalpha())
    return verb.base not in verbs.ALSO_NOUNS or is_a_name or after.text in DETERMINERS | POINTERS


def _with_whole_bans(clauses: list[Clause]) -> Iterator[Clause]:
    """Join what a negation reaches over: "do not, ever, delete it", "never drop, empty or rename a table"."""
    last_or = {clause.sentence: place for place, clause in enumerate(clauses) if {"or", "nor"} & set(clause.plain)}
    place = 0
    while place < len(clauses):
        clause, place = clauses[place], place + 1
        is_ban, dangles = _opens_a_ban(clause.plain), clause.plain[-1] in rules.DANGLING
        heads_a_list, words = dangles and clause.closer == ":", list(clause.words)
        while is_ban and place < len(clauses):
            following = clauses[place]
            goes_on = dangles or _continues_a_ban(following, in_a_list=place <= last_or.get(clause.sentence, -1))
            if not (heads_a_list or (goes_on and following.sentence == clause.sentence)):
                break
            runs_on = words[-1].text in rules.DANGLING or following.plain[0] in speech.QUALIFIERS | {"ever"}
            words += following.words if runs_on else (Word("or"), *following.words)
            clause, place = clause._replace(closer=following.closer), place + 1
        yield clause._replace(words=tuple(words))


def _opens_a_ban(plain: tuple[str, ...]) -> bool:
    if speech.ASSENT.run(plain) == len(plain) or speech.UNWANTED.occur_in(plain):
        return False
    opening = plain[speech.OPENERS.run(plain) : 5]
    return "not" in opening or "never" in opening or (opening[:1] == ("no",) and len(opening) > 1)


def _continues_a_ban(clause: Clause, *, in_a_list: bool) -> bool:
    first = clause.plain[0]
    if clause.joiner == "and":
        return first not in speech.CLAUSE_STARTS | speech.SUBJECTS
    return (clause.joiner == "," and in_a_list) or first in ("unless", "except", "until", "without")
