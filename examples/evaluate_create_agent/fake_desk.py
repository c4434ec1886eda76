"""A help desk in memory. In an evaluation, its tools answer for those of the same name."""

from langchain_core.tools import BaseTool, ToolException, tool

from agent.tools import read_only


def tools() -> list[BaseTool]:
    """Called for each trial, so that each starts with these tickets."""
    tickets = {
        "T-7": {"customer": "Ann", "subject": "Printer jams", "status": "open"},
        "T-8": {"customer": "Bo", "subject": "No invoice", "status": "open"},
    }

    @read_only
    def list_tickets(customer: str) -> dict[str, dict[str, str]]:
        """Lists a customer's tickets."""
        return {
            name: ticket
            for name, ticket in tickets.items()
            if ticket["customer"].casefold() == customer.casefold()
        }

    @tool
    def close_ticket(ticket_id: str) -> str:
        """Closes a ticket."""
        if tickets.get(ticket_id, {}).get("status") != "open":
            raise ToolException(f"There is no open ticket {ticket_id}.")
        tickets[ticket_id]["status"] = "closed"
        return f"Closed {ticket_id}."

    close_ticket.handle_tool_error = True
    return [list_tickets, close_ticket]
