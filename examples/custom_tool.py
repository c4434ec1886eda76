"""Two tools of your own: one that only reads, and one that needs approval.

ANYREACT_MODEL=deepseek-flash python examples/custom_tool.py
"""

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from agent import build_graph
from agent.tools import read_only

tickets: list[str] = []


@read_only
def list_tickets() -> str:
    """Lists the open support tickets."""
    return ", ".join(tickets) or "There are none."


def create_ticket(title: str) -> str:
    """Creates a support ticket."""
    tickets.append(title)
    return f"Created ticket {len(tickets)}."


graph = build_graph(tools=[list_tickets, create_ticket], checkpointer=InMemorySaver())
config = {"configurable": {"thread_id": "example"}}

output = graph.invoke({"messages": ["Open a ticket for the jammed printer."]}, config)
while "__interrupt__" in output:
    decisions = [
        {"type": "approve" if input(f"{call['description']}\ny/n: ") == "y" else "reject"}
        for call in output["__interrupt__"][0].value["action_requests"]
    ]
    output = graph.invoke(Command(resume={"decisions": decisions}), config)
print(f"{output['status']}: {output['messages'][-1].text}\nTickets: {tickets}")
