"""What an English question is after, and what a turn of a conversation does."""

import re

from .terms import term_set

# These say how to answer, or point back at the conversation, more often than they name a topic.
_FRAMING_WORDS = """
tell remind remember recall mention discuss talk conversation chat session summary summarise summarize recap overview
please give provide list show explain suggest will many much kind type sort aspect different various ever across
throughout only
"""
FRAMING = frozenset(term_set(_FRAMING_WORDS))

_SUMMARY = re.compile(r"(?i)\b(?:summar(?:y|i[sz]e)|recap|overview|sum up|catch me up)\b")
_SPAN = re.compile(
    r"(?i)\b(?:in (?:what|which) order|order in which|chronological\w*|(?:timeline|history) of|over time|throughout"
    r"|across|in total|altogether|so far)\b"
)
_BROAD_HINT = re.compile("sum|recap|over|catch|order|chrono|timeline|history|throughout|across|total|altogether|so far")
_LOOKS_BACK = re.compile(r"(?i)\b(?:did|was|were|had|ago|(?:have|has) (?:i|we|you)|how (?:many|much|long))\b")

_READ_CHARACTERS = 1000  # what comes later in a turn is mostly pasted
_WISH_HINT = re.compile(r"always|ever|prefer|rather|now on|forward|future|i ask")
_WISH = re.compile(
    r"(?:^|[.!?] |\n|please,? |(?:remember|sure) to |you (?:should|must) )(?:always|never|do(?:n['’]t| not) ever) "
    r"(?!(?:mind|been|an?|good|great|nice|happy|glad|here|\w+[^e]ed)\b)"
    r"|\b(?:from now on|going forward|in (?:the )?future,|when(?:ever)? i ask|my preference"
    r"|(?:i|we)(?:['’]d| would| really| much| usually| generally)? (?:prefer|rather))"
)
_REACTION = re.compile(
    r"(?i)(?:thanks|thank you|wow|oh|ah|hm+|haha|ok|okay|sure|yeah|yes|yep|got it|sounds|that|great|cool|nice)\b"
)


def asks_for_a_summary(question: str) -> bool:
    return _SUMMARY.search(question) is not None


def is_broad(question: str) -> bool:
    """Whether it is about the whole course of something, and not about one occasion."""
    return bool(_BROAD_HINT.search(question.lower()) and (asks_for_a_summary(question) or _SPAN.search(question)))


def looks_back(question: str) -> bool:
    """Whether it asks what happened or was said, and not for something new."""
    return _LOOKS_BACK.search(question) is not None


def states_a_wish(turn: str) -> bool:
    """Whether it gives a standing instruction or a preference."""
    start = turn[:_READ_CHARACTERS].lower()
    return _WISH_HINT.search(start) is not None and _WISH.search(start) is not None


def opens_with_a_reaction(turn: str) -> bool:
    return _REACTION.match(turn) is not None
