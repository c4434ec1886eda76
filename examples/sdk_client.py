"""Runs a task on a server, and asks before a mail goes. Start the server with `make dev`.

python examples/sdk_client.py http://127.0.0.1:2024 "Tell ada@example.com that lunch is at one."
"""

import os
import sys

from langgraph_sdk import get_sync_client

url, task = sys.argv[1:]
token = os.environ.get("ANYREACT_API_TOKEN")
headers = {"Authorization": f"Bearer {token}"} if token else None
client = get_sync_client(url=url, api_key=None, headers=headers)

thread = client.threads.create()["thread_id"]
output = client.runs.wait(thread, "agent", input={"messages": [task]})
while "__interrupt__" in output:
    decisions = [
        {"type": "approve" if input(f"{call['description']}\ny/n: ") == "y" else "reject"}
        for call in output["__interrupt__"][0]["value"]["action_requests"]
    ]
    output = client.runs.wait(thread, "agent", command={"resume": {"decisions": decisions}})
print(f"{output['status']}: {output['messages'][-1]['content']}")
