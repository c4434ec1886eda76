"""`anyreact delete`: deletes a thread, with all of its text."""

import argparse


def run(args: argparse.Namespace) -> int:
    if args.url:
        from agent.cli import remote

        with remote.connected(args.url) as client:
            client.threads.delete(args.thread)
    else:
        from agent.cli import local

        local.delete(args.thread)
    print(f"Deleted the thread {args.thread}.")
    return 0
