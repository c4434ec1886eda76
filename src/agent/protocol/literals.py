"""Reads JSON as models write it, but never completes a value that was cut off.

JSON repair libraries close open strings and brackets, which would mail half a sentence.
"""

import json
import re
from typing import Any

from agent.prompts import protocol as say
from agent.protocol.outcomes import CutOff, Fault

_STRICT = json.JSONDecoder(strict=False)
_MAX_DEPTH = 50

QUOTES = {'"': '"', "'": "'", "“": '”"', "”": "”", "‘": "’", "`": "`"}
_STRING_STOPS = {opener: re.compile(rf"\\.|[{ends}]", re.S) for opener, ends in QUOTES.items()}
_GAP = re.compile(r"(?:\s+|(?://|#)[^\n]*|/\*.{0,500}?\*/)*+", re.S)
_BARE_KEY = re.compile(r"[\w$.-]+")
_KEY = r"""["'“‘]?[\w$. -]{1,60}["'”’]?\s*[:：=]"""
# A quote closes its string only where the structure goes on after it.
_GOES_ON = {
    "}": re.compile(rf"""\s*+(?:\Z|[}}｝]|//|#\s|[,，]\s*+(?:\Z|[}}#/]|{_KEY})|(?=["'“]){_KEY})"""),
    ")": re.compile(r"\s*+(?:\Z|[,，)])"),
    "]": re.compile(r"\s*+(?:\Z|[,，\]])"),
    "": re.compile(r"[ \t]*+(?:\Z|[\n<`])"),
}
_SCALAR = re.compile(r"-?\d{1,400}(?:\.\d+)?(?:e[+-]?\d+)?|true|false|null|none", re.I)
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}
_ESCAPE = re.compile(
    # A Windows path keeps its backslashes, once one of them is no JSON escape.
    r"""(\b[A-Za-z]:(?=(?:\\[bfnrt][\w.-]{0,99}){0,20}\\[^\\"/bfnrt])\S+)"""
    r"""|((?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+)|\\(['_])"""
)


def parse(text: str, start: int = 0) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends."""
    if text.startswith(("{", "["), start):
        try:
            return _STRICT.raw_decode(text, start)
        except ValueError, RecursionError:
            pass
    parser = _Parser(text, start)
    return parser.value("", 0), parser.at


def parse_string(text: str, start: int) -> str:
    """The string that begins at `start`, up to its first closing quote."""
    return _Parser(text, start).string(None)


def parse_call(text: str, start: int) -> tuple[list[Any], dict[str, Any], int]:
    """The positional and named arguments in the brackets that open at `start`."""
    parser = _Parser(text, start + 1)
    positional, named = [], {}
    while parser.more(")"):
        key = _BARE_KEY.match(text, parser.at)
        if key and text[key.end() : key.end() + 9].lstrip().startswith(("=", ":")):
            name = parser.key()
            named[name] = parser.value(")", 1)
        else:
            positional.append(parser.value(")", 1))
    return positional, named, parser.at


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.at = start

    def peek(self) -> str:
        if gap := _GAP.match(self.text, self.at):
            self.at = gap.end()
        if self.at >= len(self.text):
            raise CutOff
        return self.text[self.at]

    def more(self, closer: str) -> bool:
        if self.peek() in ",，":
            self.at += 1
        closed = self.peek() in {closer, chr(ord(closer) + 0xFEE0)}  # Or its full-width twin.
        self.at += closed
        return not closed

    def value(self, closer: str, depth: int) -> Any:
        first = self.peek()
        if depth > _MAX_DEPTH:
            raise Fault(say.bad_json("it is nested too deeply"))
        if first in "{｛":
            return self.mapping(depth + 1)
        if first in "[(":
            self.at += 1
            end, items = "]" if first == "[" else ")", []
            while self.more(end):
                items.append(self.value(end, depth + 1))
            return items
        if first in QUOTES:
            return self.string(_GOES_ON[closer])
        scalar = _SCALAR.match(self.text, self.at)
        if not scalar or not re.match(r"\s*(?:$|[,，}\])/#])|[ \t]*\n", self.ahead(scalar.end())):
            raise self.unexpected("a value, with text in double quotes,")
        self.at = scalar.end()
        word = scalar[0].lower()
        if word in _CONSTANTS:
            return _CONSTANTS[word]
        return int(word) if word.lstrip("-").isdigit() else float(word)

    def mapping(self, depth: int) -> dict[str, Any]:
        self.at += 1
        found: dict[str, Any] = {}
        if self.peek() == "{":  # Doubled braces, copied from a format string.
            found = self.value("}", depth)
        while self.more("}"):
            key = self.key()
            found[key] = self.value("}", depth)
        return found

    def key(self) -> str:
        if self.peek() in QUOTES:
            name = self.string(None)
        elif bare := _BARE_KEY.match(self.text, self.at):
            name, self.at = bare[0], bare.end()
        else:
            raise self.unexpected("a key")
        if self.peek() not in ":：=":
            raise self.unexpected("a colon")
        self.at += 1
        return name

    def string(self, goes_on: re.Pattern[str] | None) -> str:
        quote, start = self.text[self.at], self.at + 1
        if self.text.startswith(quote * 3, self.at):
            if (end := self.text.find(quote * 3, start + 2)) < 0:
                raise CutOff
            self.at = end + 3
            return _unescape(self.text[start + 2 : end])
        inner_quotes = 0
        for stop in _STRING_STOPS[quote].finditer(self.text, start):
            if stop[0][0] == "\\":
                continue
            if goes_on and not goes_on.match(self.text, stop.end()):
                inner_quotes += stop[0] == '"'
                continue
            raw, self.at = self.text[start : stop.start()], stop.end()
            # Quotes inside a text come in pairs. Otherwise the string ran into what follows it.
            if inner_quotes % 2 or (inner_quotes and re.search(r'}[ \t]*\n|"\s*\+|"\s*:\s*"', raw)):
                raise Fault(say.bad_json("a quote inside a string is not escaped"))
            return _unescape(raw)
        raise CutOff

    def ahead(self, start: int) -> str:
        return self.text[start : start + 30]

    def unexpected(self, wanted: str) -> Fault:
        return Fault(say.bad_json(f"{wanted} was expected at {self.ahead(self.at)!r}"))


def _unescape(raw: str) -> str:
    def decode(escape: re.Match[str]) -> str:
        path, standard, needless = escape.groups()
        return str(path or needless or json.loads(f'"{standard}"'))

    return _ESCAPE.sub(decode, raw) if "\\" in raw else raw
