"""Short ways to run the real graph and read its output."""

from langchain_core.messages import ToolMessage

from agent.graph import graph


def ask(text, **settings):
    return graph.invoke({"messages": [("user", text)]}, context=settings)


def answer(output):
    return output["messages"][-1].text


def results(output):
    return [message.text for message in output["messages"] if isinstance(message, ToolMessage)]
