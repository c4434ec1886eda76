"""`anyreact init`: writes a project that serves the user's own tools."""

import argparse
import json
import secrets
import shutil
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_TEMPLATE = Path(__file__).with_name("template")
_NEXT = """\
Wrote a project in {folder}. There:

  1. Put your tools in graph.py, and a model's key in .env. It already holds a token for you.
  2. anyreact eval --graph graph.py:graph --suite tasks.yaml
  3. langgraph dev --n-jobs-per-worker 50    (it comes with the extra [studio])
  4. anyreact chat --url http://127.0.0.1:2024"""
_NO_WHEEL = "\nFor the Dockerfile, first run: pip wheel --no-deps -w wheels {source}"


def run(args: argparse.Namespace) -> int:
    folder = Path(args.folder)
    # The template's hidden files have a plain name, which packaging tools do not leave out.
    files = {
        path.name.replace("dot-", ".", 1): path.read_text("utf-8")
        for path in _TEMPLATE.iterdir()
        if path.is_file()
    }
    if taken := [name for name in [*files, ".env"] if (folder / name).exists()]:
        raise ValueError(f"{folder} already has {', '.join(sorted(taken))}. Nothing was written.")
    (folder / "wheels").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    token = secrets.token_hex(24)
    (folder / ".env").touch(mode=0o600)
    given = f"\nANYREACT_TOKENS=me:{token}\nANYREACT_API_TOKEN={token}\n"
    (folder / ".env").write_text(files[".env.example"] + given, "utf-8")
    print(_NEXT.format(folder=folder) + _keep_wheel(folder / "wheels"))
    return 0


def _keep_wheel(folder: Path) -> str:
    """The image installs this very release, and never a package of its name from an index."""
    origin = json.loads(distribution("anyreact").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    path = Path(url2pathname(url.path))
    if url.scheme == "file" and path.suffix == ".whl" and path.is_file():
        shutil.copy(path, folder)
        return ""
    return _NO_WHEEL.format(source=path if url.scheme == "file" and path.is_dir() else "SOURCE")
