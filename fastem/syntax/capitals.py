"""Reading a sentence in capitals, such as a title, as if it were in ordinary case."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from fastem._kernels.runs import mostly_capitals
from fastem.arrays import Ints, offsets

_WORD = re.compile(r"[^\W\d_]+")
_NAME = re.compile(r"(?<![\w-])[A-Za-z]-[^\W_]+|[^\W_]+")
_LOWER_WORD = re.compile(r"(?<!\S)[a-z]{2,}[.,;:]?(?!\S)")
_LETTER_NAME = re.compile(r"ALPHA|BETA|GAMMA|DELTA|EPSILON|ZETA|KAPPA")
_SYMBOL = re.compile(r"P\d+|[CV]-[A-Z]{3}")
"""Such as p53 and c-myc."""
_ARTICLE = re.compile(r"(?:\b(?:as|at|by|for|from|in|is|of|on|through|to|via|with)|[,:])\s+A(?=\s)")
_BASES = frozenset("ACGTU")
_LONGEST_ACRONYM = 5
_SHORT_WORDS = frozenset(
    """about acid acids act acts acute adult after all alone along also alter among an and anti are as at be
    been bind binds block blood bone both bound brain but by can cause cell cells chain class co colon cycle
    death dimer do does down drive drug dual due early entry exert fetal fiber for form forms free from gene
    genes has have heart heat heavy helix high host how human in into is it its kappa key large lead leads
    level light like line lines link links liver long loss low lung major may mast mice model more motif
    mouse nerve new no non nor not novel of on one onto or oral other over oxide phase play plays pre pro
    proto rat rats renal risk role roles serum shock show shows site sites skin small state stem study than
    that the their three to trans tumor two type types under up upon use using via viral virus vitro vivo
    was were when which while whose with yeast""".upper().split()
)


def in_capitals(text: str, folded: bytes, starts: Ints, sentences: Ints) -> Iterator[tuple[int, int]]:
    """The spans of the sentences in capitals. They may hold names such as p53."""
    for start, end in mostly_capitals(folded, starts, sentences):
        sentence = text[start:end]
        # A list of symbols is in capitals too, but has no ordinary word.
        words = [word.strip(".,;:") for word in sentence.split()]
        ordinary = any(len(word) > 1 and word.isalpha() and _is_ordinary(word) for word in words)
        # MEDLINE ends many an ordinary abstract with a remark in capitals and brackets.
        if len(words) > 2 and ordinary and sentence[0] != "(" and not _LOWER_WORD.search(sentence):
            yield start, end


def recase(texts: Sequence[str], spans: Sequence[tuple[int, int]]) -> list[str]:
    """The texts at the same lengths, with these spans of their joined whole in ordinary case."""
    bounds, recased = offsets([len(text) + 1 for text in texts]).tolist(), list(texts)
    firsts = np.searchsorted([start for start, _ in spans], bounds).tolist()
    for number, (first, last) in enumerate(pairwise(firsts)):
        if first < last:
            origin, stop = bounds[number], bounds[number + 1] - 1
            edges = [origin, *(min(edge, stop) for span in spans[first:last] for edge in span), stop]
            parts = [texts[number][start - origin : end - origin] for start, end in pairwise(edges)]
            spellings = _spellings(" ".join(parts[::2]))
            parts[1::2] = [_sentence(part, spellings) for part in parts[1::2]]
            recased[number] = "".join(parts)
    return recased


def _spellings(text: str) -> dict[str, str]:
    """How the rest of a document spells each word: in lower case if it ever does, or else most often."""
    counts = Counter(_NAME.findall(text)) + Counter(_WORD.findall(text))
    ranked = sorted(counts, key=lambda word: (word.islower(), counts[word]))
    return {word.upper(): word for word in ranked if len(word.upper()) == len(word)}


def _sentence(sentence: str, spellings: dict[str, str]) -> str:
    recased = _NAME.sub(lambda match: _spell(match[0], spellings), sentence)
    recased = _ARTICLE.sub(lambda match: match[0].lower(), recased)
    first = recased.split(None, 1)[0].partition("-")[0]
    return sentence[0] + recased[1:] if len(first) > 1 and first.isalpha() and first.islower() else recased


def _spell(word: str, spellings: dict[str, str]) -> str:
    if not word.isupper() or len(word) == 1 or len(word.lower()) != len(word):
        return word
    own = spellings.get(word)
    if own and not (own.istitle() and word in _SHORT_WORDS):
        return own
    if _SYMBOL.fullmatch(word):
        return word.lower()
    if word[1] == "-":
        return word[:2] + _spell(word[2:], spellings)
    if word.isalpha() and _is_ordinary(word) and "KAPPAB" not in word:
        return word.lower()
    return _LETTER_NAME.sub(lambda name: name[0].lower(), word)


def _is_ordinary(word: str) -> bool:
    """Whether a word in capitals is likelier a common word than a symbol or a sequence."""
    return word in _SHORT_WORDS or (
        len(word) > _LONGEST_ACRONYM and word.isupper() and not set(word) <= _BASES
    )
