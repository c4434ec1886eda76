"""The `deep_think` tool: a general model steers, and a reasoning model solves one problem."""

from typing import Annotated

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool

from agent.prompts import tools as say
from agent.tools.services import Services


@tool(description=say.DEEP_THINK)
async def deep_think(task: Annotated[str, say.PROBLEM], config: RunnableConfig) -> str:
    reasoner = Services.of(config).reasoner
    if reasoner is None:
        raise ToolException("no reasoner_model is set")
    return await reasoner(task)
