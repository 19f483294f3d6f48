"""Columns of answers in words, and the number that each word stands for."""

import re
from collections import Counter
from typing import Any

from .cells import is_gap, is_word
from .options import Choice, preview

Scale = dict[str, int]
_YES_NO: Scale = {"no": 0, "n": 0, "yes": 1, "y": 1}
_MOST_ANSWERS = 12  # a scale from 0 to 10, and "don't know"
_is_evasive = re.compile(r"know|applic|n/a|prefer not|no opinion|sure|refus|no answer").search
_LEANINGS = {
    r"neutral|neither|undecided|maybe|sometimes|fair|medium|moderate|average": 0,
    r"\b(dis|un|not?\b|n$)|none|never|rarely|seldom|poor|bad|low|mild": -1,
    r"agree|satisfied|likely|important|\by(es)?\b|often|always|good|excellent|high|severe": 1,
}
_DEGREES = {
    r"strongly|extremely|completely|at all|none|never|always|excellent": 4,
    r"very": 3,
    r"somewhat|slightly": 1,
}


def find_scales(table: Any, text: list[int], wanted: list[int], others: int) -> dict[int, Scale]:
    """The scale of each column of `text` that holds answers. `others` counts those of numbers."""
    given = table.given
    words = {j: _words(table.texts(j), given.missing) for j in text}
    scales = [{str(w).lower(): k for k, w in enumerate(order, 1)} for order in given.answers]
    best = {j: max(scales, key=lambda s: len(words[j].keys() & s), default={}) for j in text}
    found = {j: best[j] for j in text if _fits(words[j], best[j])}
    worded = (j for j in text if j not in found and any(map(is_word, words[j])))
    rest = {j: words[j] for j in worded if len(words[j]) <= _MOST_ANSWERS}
    if given.worded:
        _ask_for_order(list(rest.values()), given, others + len(found))
    votes = [j for j, own in rest.items() if _fits(own, _YES_NO)]
    several = len(votes) > 1 and given.worded
    found |= {j: _YES_NO for j in votes if several or j in wanted}
    if found:
        given.guesses.append(f"words read as numbers: {preview([table.names[j] for j in found])}")
    return found


def _words(cells: Any, missing: list[str]) -> dict[str, str]:
    """Each answer in lower case, and as typed. Among answers, "None" is one."""
    kept = (c for c in sorted(set(cells) - {*missing}) if not is_gap(c) or c.lower() == "none")
    return {cell.lower(): cell for cell in kept}


def _fits(words: dict[str, str], scale: Any) -> bool:
    return 2 * len(words.keys() & scale) > len(words)


def _ask_for_order(columns: list[dict[str, str]], given: Any, others: int) -> None:
    """Shared words are asked about if they sound like a scale, or are most of the table."""
    for seed in {frozenset(words): words for words in columns}.values():
        group = [words for words in columns if _fits(words, seed) or _fits(seed, words)]
        shared = {w for w, n in Counter(w for words in group for w in words).items() if n > 1}
        typed = {w: cell for words in group for w, cell in words.items()}
        evasive = [typed.pop(w) for w in list(typed) if _is_evasive(w)]
        ranked = len({*map(_rank, typed)}) > max(len(typed) / 2, 1)
        if shared - {*_YES_NO} and len(typed) > 1 and (ranked or len(group) > others):
            order = [typed[w] for w in sorted(typed, key=lambda w: (_rank(w), w))]
            ordered = {"answers": [order]} | ({"missing": evasive} if evasive else {})
            cause = f"{len(group)} columns share the answers {preview(order, _MOST_ANSWERS)}."
            raise Choice(
                f"{cause} Give their order, lowest first: ours is a guess.",
                ordered,
                {"answers": False},
            )


def _rank(word: str) -> int:
    """A guess at an answer's place, only ever offered: by its number, or else by its English."""
    leaning = next((sign for form, sign in _LEANINGS.items() if re.search(form, word)), 0)
    degree = next((size for form, size in _DEGREES.items() if re.search(form, word)), 2)
    return int(digits[0]) if (digits := re.match(r"\d+", word)) else leaning * degree
