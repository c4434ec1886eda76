"""The text protocol's labels and wrapping, in the spellings that models give them."""

import re

_WORDS = {
    "input": r"(?:action|tool)[ _\\-]{0,2}(?:input|arguments|args|parameters)"
    r"|(?:行动|动作|操作|工具)(?:输入|参数)",
    "action": r"action|tool(?:[ _](?:name|call))?|行动|动作|操作|工具",
    "answer": r"(?:final[ _-]?)?answer|final response|最终(?:答案|回答|回复)|答案|回答",
    "thought": r"thoughts?|思考|想法|思路",
    "observation": r"observation|tool (?:result|output|response)|观察(?:结果)?",
}
_BULLET = r"[ \t>#*_`-]{0,12}(?:(?:step )?\d{1,2}[.):][ *]{1,4})?"


def _label(words: str, group: str) -> str:
    """`Word:` with any Markdown around it, or the word as a heading, or as a tag."""
    return (
        rf"(?P<{group}>{_BULLET}(?:{words})(?: ?\d{{1,2}})?[*_` ]{{0,4}}[:：](?:[*_]{{2}}(?!\w))?"
        rf"|(?:#{{1,4}} |\*\*)(?:{words})[* ]{{0,3}}(?=\n)"
        rf"|[ \t]{{0,8}}(?:<(?!tool_call)(?:{words})>|【(?:{words})】))"
    )


ANY = "|".join(_label(words, kind) for kind, words in _WORDS.items())
HERE = re.compile(ANY, re.I)
AT_LINE_START = re.compile(rf"^(?:{ANY})", re.I | re.M)

# Directly after an action, plainer words can only mean its arguments.
INPUT = re.compile(
    _label(_WORDS["input"] + "|input|arguments|args|parameters|输入|参数", "input"), re.I
)
INLINE_INPUT = re.compile(
    rf"[ ,;，]{{1,3}}[*_]{{0,2}}(?:{_WORDS['input']})[*_]{{0,2}}[:：]\**", re.I
)
INLINE = (
    r"(?<=[.!?。！？ ])(?P<inline_action>\**Action\**[:：]\**)"
    r"(?=[^\n]{1,80}\n?[ *]{0,4}Action Input)"
    r"|(?:(?<=[.!?] )|(?<=[。！？]))(?P<inline_answer>(?-i:(?:Final )?Answer|最终答案)[:：])"
)

_WRAPPING = re.compile(r"(?:\s++|`{3}\w*+|`|\*\*|</[^<>\n]{1,40}>|<[|｜][^<>\n]{1,40}>|[\]}])*+")
_LEAD_IN = re.compile(r"(?:\s++|`{3}\w*+|`|\*\*|(?:json|JSON)(?=\s*[{\[]))*+")


def past_lead_in(text: str, at: int) -> int:
    """Skips the fence or emphasis that opens a value."""
    return past(_LEAD_IN, text, at)


def past_wrapping(text: str, at: int) -> int:
    """Skips the fences, tags and tokens that close a call."""
    return past(_WRAPPING, text, at)


def past(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
