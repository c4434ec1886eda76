"""Text for a terminal."""

import re

from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str, style: str = "") -> Text:
    """A user's or a model's text, which must act neither as markup nor as an escape code."""
    return Text(_CONTROL.sub("\ufffd", text.replace("\r\n", "\n")), style=style)
