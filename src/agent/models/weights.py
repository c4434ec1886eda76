"""Fetches an open model and keeps a quantised copy, so that later starts are quick."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from agent.models.errors import ModelError

_FILES = ["*.safetensors", "*.json", "*.jinja", "tokenizer.model"]
_SMALL_BYTES = 1_000_000_000


def quantised(name: str) -> Path:
    """The folder with the quantised weights of a Hugging Face id or a local folder."""
    local = Path(name).expanduser()
    files = sorted(local.resolve().glob("*.safetensors")) if local.is_dir() else []
    version = [(str(file), file.stat().st_mtime_ns) for file in files] or name
    digest = hashlib.sha256(repr(version).encode()).hexdigest()[:12]
    folder = user_cache_path("anyreact") / "weights" / f"{local.name}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            _quantise(local if local.is_dir() else _download(name), folder)
    return folder


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    print(f"Fetching {name} from Hugging Face.", file=sys.stderr)
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        message = f"{name} is not a folder, and could not be fetched from Hugging Face: {reason}"
        raise ModelError("refused", message) from error


def _quantise(source: Path, folder: Path) -> None:
    size = sum(file.stat().st_size for file in source.glob("*.safetensors"))
    if not size:
        raise ModelError("refused", f"{source.name} has no .safetensors weights.")
    print("Quantising the model. This happens once, and takes about a minute.", file=sys.stderr)
    # Built aside and then renamed, so that an interrupted run leaves nothing that looks whole.
    draft = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    # The smallest models lose too much at 4 bits, and save little.
    level = "Q8_0" if size < _SMALL_BYTES else "Q4K"
    # In a process of its own, which hands back the gigabytes that it needs.
    command = [sys.executable, "-P", "-c", _QUANTISE, str(source), str(draft / "model.uqff"), level]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode:
        last_line = run.stderr.strip().rpartition("\n")[2]
        reason = "it ran out of memory" if run.returncode == -9 else last_line
        raise ModelError("refused", f"The model could not be quantised: {reason}")
    draft.rename(folder)


_QUANTISE = """
import sys, mistralrs
source, target, level = sys.argv[1:]
which = mistralrs.Which.Plain(model_id=source, write_uqff=target)
mistralrs.Runner(which=which, in_situ_quant=level, token_source="none")
"""
