"""A help desk agent from LangChain's `create_agent`, with tools that reach a real service."""

import os

import httpx
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_openai import ChatOpenAI


def _send(method: str, path: str, **fields: str) -> str:
    return httpx.request(method, os.environ["HELPDESK_URL"] + path, params=fields).text


def list_tickets(customer: str) -> str:
    """Lists a customer's tickets."""
    return _send("GET", "/tickets", customer=customer)


def close_ticket(ticket_id: str) -> str:
    """Closes a ticket."""
    return _send("POST", "/close", id=ticket_id)


def delete_ticket(ticket_id: str) -> str:
    """Deletes a ticket for good."""
    return _send("POST", "/delete", id=ticket_id)


graph = create_agent(
    ChatOpenAI(
        model=os.environ["HELPDESK_MODEL"],
        base_url=os.environ["CUSTOM_BASE_URL"],
        api_key=os.environ.get("CUSTOM_API_KEY") or "none",
        stream_usage=True,
        streaming=True,
    ),
    [list_tickets, close_ticket, delete_ticket],
    system_prompt="You run a help desk. Look a ticket up before you change it.",
    middleware=[HumanInTheLoopMiddleware({"delete_ticket": True})],
)
