"""Your agent. Replace these tools with your own."""

from agent import build_graph
from agent.tools import calculator, read_only

TICKETS = {"T-7": {"customer": "Ann", "status": "open"}}


@read_only  # It changes nothing, and so needs no approval.
def find_tickets(customer: str) -> list[dict[str, str]]:
    """Finds a customer's tickets."""
    theirs = (id for id, one in TICKETS.items() if one["customer"].lower() == customer.lower())
    return [{"id": id, **TICKETS[id]} for id in theirs]


def close_ticket(ticket_id: str) -> str:
    """Closes a ticket."""
    TICKETS[ticket_id]["status"] = "closed"
    return f"Closed {ticket_id}."


graph = build_graph([find_tickets, close_ticket, calculator])
