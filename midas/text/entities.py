"""The names, paths and identifiers in a text."""

import regex

from .terms import terms

_READ_CHARACTERS = 4_000
_MOST = 24
_ENTITY = regex.compile(
    r"""(?<![\w/.@-])(?:
        (?P<code>[\w.~-]*+(?:[/@][\w.-]++)++                           # a path or an address
          | \w++(?:\.\p{L}\w++)++                                      # a file or a dotted name
          | _*+[\p{L}\p{N}]++(?:_++[\p{L}\p{N}]++)++                   # snake_case
          | \p{Ll}++\p{Lu}\w++                                         # camelCase
          | \p{L}++-\d++\w*+)                                          # a ticket or a host
        | (?P<name>\p{Lu}[\p{L}\p{N}]++(?:\ \p{Lu}[\p{L}\p{N}]++){0,3})
    )""",
    regex.VERBOSE,
)
_ENDS_A_SENTENCE = regex.compile(r"(?r)(?:\A|[.!?:\n])[\s\"'(*>-]{0,8}\Z")
_NAMES_A_DOER = regex.compile(r"['’]s\b| (?:is|was|has|had|will|\p{Ll}{2,}(?:s|ed))\b")


def entities(text: str) -> list[str]:
    """In order of appearance. A capital that only starts a sentence counts if a verb follows it: "Ana owns"."""
    found: dict[str, str] = {}
    for match in _ENTITY.finditer(text[:_READ_CHARACTERS]):
        words = match[0].rstrip(".").split()
        if match.lastgroup == "name":
            is_first = _ENDS_A_SENTENCE.search(text[max(0, match.start() - 10) : match.start()] or "\n")
            if is_first and len(words) == 1 and words[0].istitle() and not _NAMES_A_DOER.match(text, match.end()):
                continue
        if name := " ".join(word for word in words if any(terms(word))):  # "The Apollo" is Apollo
            found.setdefault(name.casefold(), name)
    return list(found.values())[:_MOST]
