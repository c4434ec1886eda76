"""Cuts long text at the most natural boundary that fits."""

from collections.abc import Callable

_BOUNDARIES = ["\n\n", "\n", ". ", "。", "！", "？", "；", "，", " ", ""]


def split(text: str, size: int, measure: Callable[[str], int] = len) -> list[str]:
    if measure(text) <= size:
        return [text] if text.strip() else []
    from langchain_text_splitters import RecursiveCharacterTextSplitter  # Slow to import.

    splitter = RecursiveCharacterTextSplitter(
        _BOUNDARIES, keep_separator="end", chunk_size=size, chunk_overlap=0, length_function=measure
    )
    return splitter.split_text(text)
