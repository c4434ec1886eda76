"""HotpotQA's own measures: exact match and word-overlap F1."""

import re
import string
from collections import Counter


def _words(answer: str) -> list[str]:
    bare = answer.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(?:a|an|the)\b", " ", bare).split()


def scores(answer: str, truth: str) -> dict[str, float]:
    given, wanted = _words(answer), _words(truth)
    if given == wanted:
        return {"exact_match": 1, "f1": 1}
    closed = any(side in (["yes"], ["no"], ["noanswer"]) for side in (given, wanted))
    shared = 0 if closed else (Counter(given) & Counter(wanted)).total()
    return {"exact_match": 0, "f1": 2 * shared / (len(given) + len(wanted))}
