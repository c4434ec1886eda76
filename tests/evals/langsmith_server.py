"""A loopback stand-in for LangSmith, with the rules that the real service is known to enforce."""

import json
import re
import threading
from collections import defaultdict
from datetime import UTC, datetime
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import zstandard

KEY = "lsv2-test"
INFO = {
    "version": "0.18.0",
    "instance_flags": {
        "dataset_examples_multipart_enabled": True,
        "zstd_compression_enabled": True,
    },
    "batch_ingest_config": {
        "use_multipart_endpoint": True,
        "size_limit": 100,
        "size_limit_bytes": 20971520,
        "scale_up_qsize_trigger": 1000,
        "scale_up_nthreads_limit": 16,
        "scale_down_nempty_trigger": 4,
    },
}
TENANT = str(uuid4())


class RefusedError(Exception):
    pass


def now():
    return datetime.now(UTC).isoformat()


class LangSmith:
    def __init__(self):
        self.requests, self.feedback = [], []
        self.datasets, self.examples, self.experiments = {}, {}, {}
        self.runs = defaultdict(dict)
        self.lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def trials(self):
        return [run for run in self.runs.values() if run.get("reference_example_id")]

    def answer(self, method, path, query, body):
        match method, *path.removeprefix("/v1/platform").strip("/").split("/"):
            case "GET", "info":
                return INFO
            case "GET", "datasets":
                return [d for d in self.datasets.values() if d["name"] == query.get("name")]
            case "GET", "datasets", key:
                return _find(self.datasets, key)
            case "POST", "datasets":
                return _create(self.datasets, body, created_at=now())
            case "POST" | "PATCH", "datasets", dataset, "examples":
                return self._write_examples(method, dataset, body)
            case "GET", "examples":
                found = [e for e in self.examples.values() if e["dataset_id"] == query["dataset"]]
                return found[int(query["offset"]) :][: int(query["limit"])]
            case "GET", "sessions":
                return list(self.experiments.values())[:1]
            case "POST", "sessions":
                _find(self.datasets, body["reference_dataset_id"])
                return _create(self.experiments, body, tenant_id=TENANT, start_time=now())
            case "GET", "sessions", key:
                return _find(self.experiments, key)
            case "PATCH", "sessions", key:
                experiment = _find(self.experiments, key)
                experiment |= {name: value for name, value in body.items() if value is not None}
                return experiment
            case "POST", "runs", "multipart":
                return self._ingest(body)
        raise RefusedError(404, f"no route for {method} {path}")

    def _write_examples(self, method, dataset, parts):
        _find(self.datasets, dataset)
        written = []
        for name, value in parts:
            key, _, field = name.partition(".")
            if field:
                self.examples[key][field] = value
                continue
            if method == "POST":
                if key in self.examples:
                    raise RefusedError(409, "the example id is taken")
                self.examples[key] = {"id": key, "dataset_id": dataset, "created_at": now()}
            metadata = (value.get("metadata") or {}) | {"dataset_split": ["base"]}
            _find(self.examples, key).update(metadata=metadata, modified_at=now())
            written.append(key)
        return {"count": len(written), "example_ids": written, "as_of": now()}

    def _ingest(self, parts):
        for name, value in parts:
            kind, key, *field = name.split(".")
            if kind == "feedback":
                self.feedback.append(value)
            else:
                self.runs[key] |= {field[0]: value} if field else value
        return {}


def _find(table, key):
    if key not in table:
        raise RefusedError(404, "not found")
    return table[key]


def _create(table, body, **added):
    if any(other["name"] == body["name"] for other in table.values()):
        raise RefusedError(409, "the name is taken")
    record = body | added | {"id": body.get("id") or str(uuid4())}
    table[record["id"]] = record
    return record


class _Handler(BaseHTTPRequestHandler):
    def _body(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Content-Encoding") == "zstd":
            raw = zstandard.ZstdDecompressor().decompressobj().decompress(raw)
        kind = self.headers.get("Content-Type", "")
        if not re.match("multipart/", kind):
            return json.loads(raw or "null")
        form = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + raw)
        return [
            (p.get_param("name", header="Content-Disposition"), json.loads(p.get_payload(decode=1)))
            for p in form.get_payload()
        ]

    def _serve(self):
        service, url, body = self.server.service, urlsplit(self.path), self._body()
        try:
            with service.lock:
                service.requests.append((self.command, url.path))
                if url.path != "/info" and self.headers.get("x-api-key") != KEY:
                    raise RefusedError(401, "Invalid token")
                status = 200
                reply = service.answer(self.command, url.path, dict(parse_qsl(url.query)), body)
        except RefusedError as refusal:
            status, reply = refusal.args[0], {"detail": refusal.args[1]}
        payload = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PATCH = _serve

    def log_message(self, *_):
        pass
