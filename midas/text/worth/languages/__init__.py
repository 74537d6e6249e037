"""One module of phrases for each language, loaded when a text first needs it."""

import functools
import importlib
import re

from ..lexicon import Lexicon

# Kana come before Han, which Japanese uses too.
_SCRIPTS = {
    "[\u3040-\u30ff]": ("japanese",),
    "[\u1100-\u11ff\uac00-\ud7a3]": ("korean",),
    "[\u3400-\u9fff]": ("chinese", "japanese"),
    "[\u0400-\u04ff]": ("russian",),
}
_LATIN = ("english", "spanish", "german", "french", "portuguese", "italian")


@functools.cache
def lexicon(language: str) -> Lexicon:
    module = importlib.import_module(f"{__name__}.{language}")
    return Lexicon(module.PHRASES, module.GRAMMAR)


def lexicons_for(sentence: str, words: list[str]) -> list[Lexicon]:
    """The languages that a sentence may be in: those of its script, or else those that know the most of its words."""
    if not sentence.isascii():
        for script, languages in _SCRIPTS.items():
            if re.search(script, sentence):
                return list(map(lexicon, languages))
    distinct = set(words)
    english = lexicon("english")
    if len(distinct & english.vocabulary) * 2 > len(distinct) > 3 and sentence.isascii():
        return [english]
    known = {each: len(distinct & each.vocabulary) for each in map(lexicon, _LATIN)}
    most = max(known.values())
    return [each for each, count in known.items() if count == most] if most else [english]
