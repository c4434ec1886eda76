"""Times the product beside its peers, and prints the ratios. Run it on an idle machine."""

import argparse
import os
import tempfile

from stand_in import stand_in
from timings import documents, library, processes, reading, stalls

TIMINGS = {
    timing.__name__: timing
    for timing in (
        library.run_on,
        library.prefix,
        library.steps,
        library.parallel,
        library.guard_wait,
        library.inputs,
        reading.replies,
        processes.command,
        documents.folders,
        documents.large_files,
        stalls.stalls,
        processes.embedded,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(TIMINGS)}")
    # The embedded model needs a 6.2 GB download and minutes to start, so it must be asked for.
    names = parser.parse_args().names or [name for name in TIMINGS if name != "embedded"]
    if unknown := set(names) - set(TIMINGS):
        parser.error(f"unknown timing: {', '.join(unknown)}")
    print("| Work | anyreact | Against | Ratio | Target |\n|---|---|---|---|---|")
    with stand_in(), tempfile.TemporaryDirectory() as data:
        os.environ.update(
            ANYREACT_DATA_DIR=data, ANYREACT_CONTEXT_TOKENS="1000000", LANGSMITH_TRACING="false"
        )
        for row in (row for name in names for row in TIMINGS[name]()):
            ratio = row.ours / row.other
            ours, other = (f"{float(f'{x:.3g}'):,g} {row.unit}" for x in (row.ours, row.other))
            verdict = row.target and f"{row.target:g}: {'met' if ratio <= row.target else 'missed'}"
            cells = row.work, ours, f"{row.against}: {other}", f"{ratio:.2f}", verdict or ""
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
