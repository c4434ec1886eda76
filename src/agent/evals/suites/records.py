"""Reads YAML, JSON and JSON Lines into plain records, each with its place in the file."""

import io
import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from agent.text_files import decoded

Located = tuple[str, Any]

_LABELS = {"id", "kind", "language", "name", "tool"}
_HASH = re.compile(r" #[^\s#]+")
_TYPED_FIELDS = {"tools", "history"}
_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?")


def read_text(path: Path) -> str:
    try:
        found = decoded(path.read_bytes())
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    if found is None:
        raise ValueError(f"{path} is not text in a known encoding: save it as UTF-8.")
    if not found.encoding.startswith("utf"):
        advice = "%s is read as %s. If its letters come out wrong, save it as UTF-8."
        logging.getLogger(__name__).warning(advice, path, found.encoding)
    return io.StringIO(str(found), newline=None).read()


def json_records(path: Path) -> Iterator[Located]:
    """One value after another, whether a line each or spread over several."""
    text, decoder = read_text(path), json.JSONDecoder()
    position, line = 0, 1
    while True:
        start = position
        while start < len(text) and text[start].isspace():
            start += 1
        if start == len(text):
            return
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{path}, line {line} is not JSON: {error.msg} at {error.lineno}:{error.colno}."
            ) from None
        if isinstance(value, dict) and "tasks" in value:
            value = value["tasks"]
        if isinstance(value, list):
            yield from ((f"{path}, item {n}", item) for n, item in enumerate(value, 1))
        else:
            yield f"{path}, line {line}", value
        line += text.count("\n", start, position)


class _Loader(yaml.SafeLoader):
    """Keeps values as written. YAML would turn `no` into false, and 9:30 into 570."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, rule) for tag, rule in rules if tag.endswith((":merge", ":null"))]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        """Refuses to cut `order #4417` short. With a space after its #, a comment is plain."""
        node = super().compose_node(parent, index)
        if not isinstance(node, yaml.ScalarNode) or node.style:
            return node
        is_label = node.value and isinstance(index, yaml.ScalarNode) and index.value in _LABELS
        cut = _HASH.match(node.end_mark.buffer or "", node.end_mark.pointer or 0)
        if cut and not is_label and not _JSON_SCALAR.fullmatch(node.value):
            raise yaml.MarkedYAMLError(
                problem=f"the text would be cut off at {cut[0].strip()}. Put it in quotes, "
                "or put a space after the # if that begins a comment",
                problem_mark=node.end_mark,
            )
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in names[:index]:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value!r} is given twice", problem_mark=key.start_mark
                )
        return super().construct_mapping(node, deep)


class _Bare(str):
    """Unquoted text that JSON would read as a number or a truth value."""


def _text(loader: _Loader, node: yaml.ScalarNode) -> str:
    is_bare = node.style is None and _JSON_SCALAR.fullmatch(node.value)
    return _Bare(node.value) if is_bare else str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:str", _text)


def _settled(value: Any, typed: bool = False, is_task: bool = False) -> Any:
    """What tools take and return is JSON, and has its types. All else in a task is text."""
    if isinstance(value, dict):
        return {
            _settled(key): _settled(item, typed or (is_task and key in _TYPED_FIELDS))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_settled(item, typed) for item in value]
    if isinstance(value, _Bare):
        return json.loads(value) if typed else str(value)
    return value


def yaml_records(path: Path) -> Iterator[Located]:
    try:
        loader = _Loader(read_text(path))
        while loader.check_node():
            node: Any = loader.get_node()
            if isinstance(node, yaml.MappingNode):
                node = next((value for key, value in node.value if key.value == "tasks"), node)
            for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
                if (record := loader.construct_document(item)) is not None:
                    yield f"{path}, line {item.start_mark.line + 1}", _settled(record, is_task=True)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{path}, line {line} is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML: {' '.join(str(error).split())}.") from None
