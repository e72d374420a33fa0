"""Turn a page's true text into a label for each of its blocks."""

import re
from collections import Counter
from collections.abc import Callable

Words = list[str]
Run = tuple[str, ...]
RUN = 4
PHRASE_BREAK = re.compile(r"\n| [-|\u2013\u2014] |: ")


def runs(words: Words, length: int) -> list[Run]:
    return [tuple(words[start : start + length]) for start in range(len(words) - length + 1)]


def covered(words: Words, known: set[Run]) -> list[bool]:
    """Mark each word that lies in a run of words that the truth also has."""
    marks = [False] * len(words)
    for start, run in enumerate(runs(words, RUN)):
        if run in known:
            marks[start : start + RUN] = [True] * RUN
    return marks


def label(truth: str, blocks: list[Words], split: Callable[[str], Words]) -> list[float]:
    """Give the share of each block that is in the truth.

    Text that a page holds more often than the truth does goes to the copies whose neighbours match too.
    """
    wanted = split(truth)
    counts = Counter(run for length in range(1, RUN + 1) for run in runs(wanted, length))
    phrases = {tuple(split(phrase)) for phrase in [*PHRASE_BREAK.split(truth), *truth.split("\n")]}
    marks = covered([word for block in blocks for word in block], set(runs(wanted, RUN)))
    shares: list[float] = []
    start = 0
    for block in blocks:
        own = marks[start : start + len(block)]
        start += len(block)
        shares.append(1.0 if block and tuple(block) in phrases else sum(own) / max(len(own), 1))

    copies: dict[Run, list[int]] = {}
    for index, block in enumerate(blocks):
        copies.setdefault(tuple(block), []).append(index)
    alone = [share * len(block) / len(copies[tuple(block)]) ** 2 for share, block in zip(shares, blocks, strict=True)]
    for text, places in copies.items():
        if len(places) > 1 and text:
            found = sorted(filter(None, (counts[run] for run in runs(list(text), min(RUN, len(text))))))
            places.sort(key=lambda index: -sum(alone[max(index - 3, 0) : index + 4]))
            for index in places[max(found[0] if found else 1, 1) :]:
                shares[index] = 0.0
    return shares
