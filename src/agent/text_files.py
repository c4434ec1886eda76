"""Turns bytes into text, in the encodings that people's programs save."""

from charset_normalizer import CharsetMatch, from_bytes

# Among all encodings, a short file is often taken for the wrong one.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


def decoded(data: bytes) -> CharsetMatch | None:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5)
    # Bytes are hardly ever valid UTF-8 by chance, however odd the text looks.
    return next((one for one in matches if "utf_8" in one.could_be_from_charset), matches.best())
