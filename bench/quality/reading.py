"""From retrieved turns to an answer rate."""

import json
import os
from urllib.request import Request, urlopen

from midas.text.passages import passages
from midas.text.terms import terms


def extract(question, texts):
    """A plain extractive reader: the passage that shares most terms with the question, the earliest on a tie."""
    wanted = set(terms(question))
    pieces = [piece for text in texts for piece in passages(text)]
    return max(pieces, key=lambda piece: len(wanted & set(terms(piece))), default="")


def states(answer, text):
    """Whether a text has at least half of the answer's terms."""
    wanted = set(terms(answer))
    return 2 * len(wanted & set(terms(text))) >= len(wanted) > 0


def judge(url, model, question, answer, texts):
    """Ask a model behind an OpenAI-compatible endpoint whether the texts give the answer."""
    prompt = "Do the memories contain what is needed to give the expected answer? Reply yes or no.\n" + json.dumps(
        {"question": question, "expected_answer": answer, "memories": texts}, ensure_ascii=False
    )
    body = {"model": model, "temperature": 0, "messages": [{"role": "user", "content": prompt}]}
    request = Request(
        f"{url.rstrip('/')}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    if key := os.environ.get("MIDAS_JUDGE_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    with urlopen(request, timeout=120) as response:
        return json.load(response)["choices"][0]["message"]["content"].strip().lower().startswith("yes")
