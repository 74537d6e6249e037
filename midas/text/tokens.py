"""Counting an LLM's tokens without its tokenizer. The count errs high, because a budget is a promise."""

import re

# Each match is one token: a piece of a word, two digits, or any other character but a lone space.
_TOKENS = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|\d{1,2}|[^ ]| (?= )", re.ASCII)
# Tokenizers shatter strings that are not words, and such strings have clumps of consonants or rare letters.
_UNWORDLIKE = re.compile(r"[b-df-hj-np-tv-xz]{3}|[jqxz]|\d[a-zA-Z]|[a-z]{10}|[+/=]\w")
# They also cut the words of other languages short. These letters are far commoner there than in English.
_FOREIGN_PAIRS = (
    "aa au da de eb eg ei ek ij ik iu ja je ka kh kk kl ko kr ks kt ku na nh ni nn nu pa ru rz sa tt tu uk va vo ya za"
)
_FOREIGN = re.compile(rf"(?={'|'.join(_FOREIGN_PAIRS.split())})|(?<=[a-zA-Z]{{2}})[aio]\b|\B(?:ak|en|ie|ta|ti)\b")


def approx_tokens(text: str) -> int:
    """More than GPT-2's wasteful tokenizer needs for prose in any script, code and hashes.

    A lone sentence in Latin script that is not English can fall short by about a tenth.
    """
    extra_bytes = 0 if text.isascii() else len(text.encode(errors="replace")) - len(text)
    return sum(len(pattern.findall(text)) for pattern in (_TOKENS, _UNWORDLIKE, _FOREIGN)) + extra_bytes
