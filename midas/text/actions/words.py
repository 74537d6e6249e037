"""Text to words, with contractions, numbers and variant spellings made uniform."""

import functools
import re
from typing import NamedTuple

from .lexicon import Phrases, expand, nouns
from .lexicon.programs import ALSO_ENGLISH
from .shell import PROGRAMS

_TOKEN = r"""(?x)
    `[^`]+`
  | (?<!\w)\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\w)
  | (?:(?<![\w.])(?:\.{1,2}(?=[\w/])|[-+]{1,2}(?=\w)))?[\w/~*@\#\\]++(?:[-.:'=+]{1,3}+[\w/~*@\#\\]++)*+
  | \S | \n
"""
_QUOTES = str.maketrans({"“": '"', "”": '"', "«": '"', "»": '"', "‘": "'", "–": "—", "。": "."})
_CONTRACTIONS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am", "'d": "would", "'s": "'s"}
_WHOLE = {"can't": "can not", "won't": "will not", "shan't": "shall not", "let's": "let us", "lets": "let us"}
_WHOLE |= {f"{word}'s": f"{word} is" for word in ("it", "that", "he", "she", "there", "what", "here", "everything")}
_WHOLE |= {f"{word}nt": f"{word} not" for word in ("do", "does", "did", "is", "should", "must", "have", "would")}
_WHOLE |= {"cant": "can not", "wont": "will not", "im": "i am", "thats": "that is", "ive": "i have"}
_NUMBERS = {word: value for value, word in enumerate(nouns.NUMBERS.split())}
_NUMBERS |= {word: 30 + 10 * place for place, word in enumerate(nouns.TENS.split())}
_WITH_UNIT = r"(\d+(?:[.:]\d+)?)(?:st|nd|rd|th|(k|[ap]m|[kmgt]b)|-(day|week|month|year|hour|minute|night)s?)"
_BEFORE_A_COMMAND = (
    r"(?:^|(?<=[:,.]) |\b(?i:run|running|use|using|execute|call|never|not|don't|no|ok|yes|please|and|or) )"
)
_PROSE = (
    r"(?:on|in|against|to|for|from|without|unless|until|if|when|once|after|or|and|but|is|are|please|yet|now|here)\b"
)


class Word(NamedTuple):
    text: str  # in lower case, unless it is a command, which keeps its backticks
    name: bool = False  # written with a capital inside a sentence


Words = tuple[Word, ...]


def visible(text: str) -> str:
    if text.isascii():
        return text
    from ..terms import normalise  # its regular expressions take longer to load than all of this package

    return normalise(text).translate(_QUOTES)


def texts(words: Words) -> tuple[str, ...]:
    return tuple(word.text for word in words)


def is_number(text: str) -> bool:
    return text.isascii() and text.replace(".", "", 1).isdigit()


def split_words(text: str) -> Words:
    words: list[Word] = []
    for token in re.findall(_TOKEN, _mark_commands(_plain_quotes(visible(text)))):
        before = words[-1].text if words else "."
        if token[0] == "`" and " " in token:
            words.append(Word(token))
        elif not (token == "." and before in nouns.TITLES):
            name = token[0].isupper() and before not in ".!?:\n" and not token.startswith(("I'", "OK")) and token != "I"
            words += [Word(piece, name) for piece in _spelt_out(token.strip("`").casefold() or token)]
    return _rewritten(_with_numbers(words))


def _plain_quotes(text: str) -> str:
    """Single quotes become double ones, and the stars of Markdown go."""
    text = re.sub(r"(?<!\S)(\*{1,2})(\w[^*\n]{0,200})\1(?!\w)", r"\2", text) if "*" in text else text
    return re.sub(r"(?<![\w'])'([^'\n`]{1,300})'(?!\w)", r'"\1"', text) if "'" in text and "`" not in text else text


def _mark_commands(text: str) -> str:
    """Put backticks round a command that is written without them."""
    if "`" in text or (PROGRAMS - ALSO_ENGLISH).isdisjoint(re.findall(r"[\w-]+", text)):
        return text

    def mark(found: re.Match[str]) -> str:
        command = re.sub(r"(?<=[^\s.])[.,;!?]$", "", found[2])
        return f"{found[1]}`{command}`{found[2][len(command) :]}"

    programs = "|".join(sorted(PROGRAMS - ALSO_ENGLISH))
    return re.sub(rf"({_BEFORE_A_COMMAND})((?:{programs})(?:(?<![\w/][.,;!?]) (?!{_PROSE})\S+)+)", mark, text)


def _spelt_out(token: str) -> list[str]:
    if token in _WHOLE:
        return _WHOLE[token].split()
    for ending, word in _CONTRACTIONS.items() if "'" in token else ():
        if token.endswith(ending) and token != ending:
            return [token.removesuffix(ending), word]
    if token[0].isdigit():
        if found := re.fullmatch(_WITH_UNIT, token):
            return [piece for piece in found.groups() if piece]
        return [token.replace(",", "")]
    if re.fullmatch(r"v\d+(?:\.\d+)+", token):
        return [token[1:]]
    pieces = token.split("-")
    return pieces if all(piece in _NUMBERS for piece in pieces) else [token]


def _with_numbers(words: list[Word]) -> list[Word]:
    """Numbers in digits: "twenty five", "two hundred", "5k"."""
    joined: list[Word] = []
    spelt = False
    for word in words:
        before = joined[-1].text if joined else ""
        value = _NUMBERS.get(word.text)
        if word.text in nouns.MULTIPLES and (before == "a" or is_number(before)) and len(before) < 12:
            joined[-1] = Word(f"{float(1 if before == 'a' else before) * nouns.MULTIPLES[word.text]:.15g}")
        elif value is None or (before, word.text) == ("no", "one"):
            joined.append(word)
        elif spelt and before.isdigit() and int(before) >= 20 and before.endswith("0" * len(str(value))):
            joined[-1] = Word(str(int(before) + value))
        else:
            joined.append(Word(str(value)))
        spelt = value is not None or word.text in nouns.MULTIPLES
    return joined


@functools.cache
def _rewrites() -> tuple[Phrases, dict[tuple[str, ...], list[str]]]:
    meanings = {phrase: new.split() for new, listing in nouns.REWRITES.items() for phrase in expand(listing)}
    return Phrases(*nouns.REWRITES.values()), meanings


def _rewritten(words: list[Word]) -> Words:
    phrases, meanings = _rewrites()
    plain, place = texts(tuple(words)), 0
    rewritten: list[Word] = []
    while place < len(words):
        length = phrases.at(plain, place)
        rewritten += map(Word, meanings[plain[place : place + length]]) if length else [words[place]]
        place += length or 1
    return tuple(rewritten)
