"""Separates a model's private reasoning from its reply, so that a draft in it never runs."""

import re

_NAMES = r"(?:\w+:)?(?:think|thinking|reasoning|reflection|scratchpad|analysis)"
OPENER = re.compile(rf"<{_NAMES}>|◁think▷|\[THINK\]|<\|channel\|?>(?:analysis|thought)", re.I)
_CLOSER = re.compile(rf"</{_NAMES}>|◁/think▷|\[/THINK\]|<\|end\|>|<channel\|>", re.I)
_LONE_CLOSER = re.compile(r"</(?:\w+:)?think(?:ing)?>|◁/think▷|\[/THINK\]", re.I)
_HEADER = re.compile(r"\s*+(?:<\|start\|>\s*assistant|<\|im_start\|>assistant)?\s*+")
_FINAL_CHANNEL = "<|channel|>final<|message|>"


def leading_blocks(text: str, at: int = 0) -> tuple[str, int]:
    """The reasoning in the tagged blocks that begin at `at`, and where the reply resumes."""
    parts = []
    while (header := _HEADER.match(text, at)) and (opener := OPENER.match(text, header.end())):
        closer = _CLOSER.search(text, opener.end())
        end, at = closer.span() if closer else (len(text), len(text))
        parts.append(text[opener.end() : end].removeprefix("<|message|>").strip())
    at = header.end() if header else at
    return "\n".join(parts), at + len(_FINAL_CHANNEL) * text.startswith(_FINAL_CHANNEL, at)


def untagged_opening(text: str, labelled: bool) -> tuple[str, int]:
    """Reasoning that has only its closing tag, because the chat template wrote the opening one.

    A tag that a reply merely mentions follows its own opening tag, or stands inside a sentence.
    """
    closer = _LONE_CLOSER.search(text)
    if not closer or OPENER.search(text, 0, closer.start()):
        return "", 0
    before, after = text[: closer.start()], text[closer.end() : closer.end() + 1]
    starts_line = before.rstrip(" \t")[-1:] in {"", "\n"}
    mentioned = before[-1:] in {"`", '"', "'", "“"} or (before[-1:] == after == " ")
    if starts_line or (after == "\n" if labelled else not mentioned):
        return before.strip(), closer.end()
    return "", 0
