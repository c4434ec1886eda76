"""Turns records of BFCL and HotpotQA into tasks."""

from pathlib import Path
from typing import Any

from agent.evals.grading.bfcl import wire_name
from agent.evals.suites.records import json_records

_JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}
_KEYWORDS = {"type", "description", "properties", "items", "required", "enum", "default"}
# Both of HotpotQA's measures punish a full sentence.
_BE_BRIEF = "Answer with only the name, date, number or short phrase, or with yes or no."


def is_hotpot(record: dict[str, Any]) -> bool:
    return {"question", "context"} <= record.keys()


def is_bfcl(record: dict[str, Any]) -> bool:
    return {"question", "function"} <= record.keys()


def from_hotpot(record: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": record["_id"],
        "kind": record.get("type", ""),
        "request": f"{record['question'].strip()}\n{_BE_BRIEF}",
        "documents": [
            {"title": title, "text": "".join(sentences)} for title, sentences in record["context"]
        ],
        "expect": {"exact": record["answer"]},
    }


def bfcl_answers(questions: Path) -> dict[str, Any]:
    path = questions.parent / "possible_answer" / questions.name
    records = json_records(path) if path.exists() else ()
    return {record["id"]: record["ground_truth"] for _, record in records}


def from_bfcl(record: dict[str, Any], answers: dict[str, Any]) -> dict[str, Any]:
    category = record["id"].rpartition("_")[0]
    calls = [] if "irrelevance" in category else answers.get(record["id"])
    if calls is None:
        raise ValueError("its answer is not in the file of the same name under possible_answer/")
    [[message, *more], *later] = record["question"]
    if more or later or len(calls) > 1:
        raise ValueError("only BFCL's categories with one message and at most one call are scored")
    return {
        "id": record["id"],
        "kind": category,
        "request": message["content"],
        "functions": [
            {
                "name": wire_name(function["name"]),
                "description": function["description"],
                "parameters": _json_schema(function["parameters"]),
            }
            for function in record["function"]
        ],
        "expect": {"bfcl": calls},
    }


def _json_schema(loose: dict[str, Any]) -> dict[str, Any]:
    schema = {key: value for key, value in loose.items() if key in _KEYWORDS}
    if "type" in schema:
        schema["type"] = _JSON_TYPES.get(schema["type"], schema["type"])
    if "items" in schema:
        schema["items"] = _json_schema(schema["items"])
    if "properties" in schema:
        schema["properties"] = {name: _json_schema(s) for name, s in loose["properties"].items()}
    return schema
