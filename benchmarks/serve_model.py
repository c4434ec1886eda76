"""Converts a Hugging Face model to a Q4_0 GGUF file, unless that is done, and serves it.

Options that this script does not know go to llama-server, and override the ones set here.
"""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

REFERENCE_MODEL = "HuggingFaceTB/SmolLM3-3B"
QUANTISATION = "Q4_0"
SERVER_FLAGS = [
    *("--host", "127.0.0.1"),
    *("--parallel", "1"),
    *("--ctx-size", "16384"),
    *("--flash-attn", "on"),
    *("--cache-ram", "6144"),
    # Replies copy much from the prompt. On a CPU, longer drafts cost more than they save.
    *("--spec-type", "ngram-simple"),
    *("--spec-ngram-simple-size-n", "3"),
    *("--spec-ngram-simple-size-m", "3"),
]
_DOWNLOAD = """\
import sys
from huggingface_hub import snapshot_download
print(snapshot_download(sys.argv[1], allow_patterns=["*.json", "*.safetensors", "*.jinja",
                                                     "*.model", "merges.txt"]))"""


def parse() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--model", default=REFERENCE_MODEL, help="its name on Hugging Face")
    parser.add_argument("--llama-cpp", type=Path, required=True, help="a checkout, with build/")
    parser.add_argument("--folder", type=Path, default=Path("runs/models"), help="for the GGUF")
    parser.add_argument("--python", default=sys.executable, help="runs llama.cpp's converter")
    parser.add_argument("--port", type=int, default=9931)
    return parser.parse_known_args()


def program(checkout: Path, name: str) -> Path:
    path = checkout / "build" / "bin" / name
    if not path.is_file():
        sys.exit(f"{path} is missing. Build it: cmake --build {checkout}/build --target {name}")
    return path


def convert(model: str, gguf: Path, checkout: Path, python: str) -> None:
    quantise = program(checkout, "llama-quantize")
    snapshot = subprocess.check_output([python, "-c", _DOWNLOAD, model], text=True).strip()
    gguf.parent.mkdir(parents=True, exist_ok=True)
    # The file gets its name last, so that a conversion cut short is never taken for a whole one.
    with TemporaryDirectory(dir=gguf.parent) as scratch:
        full, small = Path(scratch, "bf16.gguf"), Path(scratch, gguf.name)
        converter = checkout / "convert_hf_to_gguf.py"
        subprocess.check_call([python, converter, snapshot, "--outtype", "bf16", "--outfile", full])
        subprocess.check_call([quantise, full, small, QUANTISATION])
        small.rename(gguf)


def main() -> None:
    args, extra = parse()
    server = program(args.llama_cpp, "llama-server")
    name = args.model.rpartition("/")[2]
    gguf = args.folder / f"{name}-{QUANTISATION}.gguf"
    if not gguf.exists():
        convert(args.model, gguf, args.llama_cpp, args.python)
    command = [str(server), "--model", str(gguf), "--alias", name, "--port", str(args.port)]
    if args.model == REFERENCE_MODEL:
        # Its own template leaves earlier tool calls out, and llama.cpp's leaves the tools out.
        command += ["--chat-template-file", str(Path(__file__).with_name("smollm3.jinja"))]
        # For a client that does not say, since thinking takes minutes a step on a CPU.
        command += ["--chat-template-kwargs", '{"enable_thinking": false}']
    command += [*SERVER_FLAGS, *extra]
    print(shlex.join(command), file=sys.stderr, flush=True)
    os.execv(server, command)


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(str(error))
