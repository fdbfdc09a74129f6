"""How characters beyond ASCII are read. The text itself is never changed."""

import re
import unicodedata
from functools import lru_cache

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_PLAIN = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2043\u2212\ufe63\uff0d", "-"),
    **dict.fromkeys("\u2018\u2019\u02bc\u2032", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"'),
    **dict.fromkeys("\u0085\u2028\u2029", "\n"),
    **dict.fromkeys("\u200b\ufeff", " "),
    **dict.fromkeys("\u2044\u2215", "/"),
}
_DASHES = "\u2014\u2015"
_SPELLED = {**dict.fromkeys(_DASHES, "--"), "±": "+/-", "→": "-->", "×": "x"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)")
# The stand-ins that characters.pxd names.
_OTHER_LOWER, _OTHER_UPPER, _DASH = "\x80", "\x81", "\x82"


def fold(text: str) -> bytes:
    """One byte a character, which tells the tokenizer what kind of character it is.

    >>> fold("NF\u2011κB")
    b'NF-\\x80B'
    """
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda match: _stand_in(match[0]), text)
    if "\r" in text:
        text = _LONE_RETURN.sub("\n", text)
    return text.encode("latin-1")


def normalise(word: str) -> str:
    """A word as features see it: Greek letters named, hyphens plain, and accents and wrapping gone.

    >>> normalise("NF\u2011κB"), normalise("Sjögren")
    ('NF-kappaB', 'Sjogren')
    """
    if not word.isascii():
        word = _BEYOND_ASCII.sub(lambda match: _spelling(match[0]), word)
    return "".join(word.split())


@lru_cache(maxsize=4096)
def _stand_in(character: str) -> str:
    if character in _DASHES:
        return _DASH
    spelling = _spelling(character)
    if len(spelling) == 1 and spelling.isascii():
        return spelling
    if character.isupper():
        return _OTHER_UPPER
    return _OTHER_LOWER if character.isalpha() or not spelling else "*"


@lru_cache(maxsize=4096)
def _spelling(character: str) -> str:
    if plain := _PLAIN.get(character) or _SPELLED.get(character):
        return plain
    if character.isspace():
        return " "
    spelling = ""
    for part in unicodedata.normalize("NFKD", character):
        if greek := _GREEK.fullmatch(unicodedata.name(part, "")):
            name = greek[2].replace("LAMDA", "LAMBDA")
            spelling += name.lower() if greek[1] == "SMALL" else name.title()
        elif unicodedata.category(part) not in ("Mn", "Cf", "Cs"):
            spelling += _PLAIN.get(part, part)
    return spelling
