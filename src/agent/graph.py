"""The agent.

    begin -> model -> tools -> model -> ... -> end

A run ends when the model node sets a status. An answer that the audit holds back sets none, and
the model gets another turn.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langgraph._internal._runnable import RunnableCallable
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore
from langgraph.types import Checkpointer

from agent.bridge import blocking
from agent.context import MAX_STEPS, Context
from agent.nodes.act import act
from agent.nodes.begin import begin
from agent.nodes.equipment import Equipment
from agent.nodes.run import Run
from agent.nodes.think import think
from agent.protocol.toolspec import ToolSpec
from agent.state import Input, Output, State
from agent.tools import BUILTIN_TOOLS
from agent.tools.marks import Tool, as_tool

Graph = CompiledStateGraph[State, Context, Input, Output]


def build_graph(
    tools: Sequence[Tool] | None = None,
    checkpointer: Checkpointer = None,
    closed_worlds: bool = False,
    store: BaseStore | None = None,
) -> Graph:
    """`tools` take the place of the built-in ones, which are in `agent.tools.BUILTIN_TOOLS`."""
    chosen = BUILTIN_TOOLS if tools is None else tools
    equipment = Equipment([as_tool(given) for given in chosen], closed_worlds)

    builder = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    builder.add_node("begin", _node(begin, equipment))
    builder.add_node("model", _node(think, equipment))
    builder.add_node("tools", _node(act, equipment))
    builder.add_edge(START, "begin")
    onward = RunnableCallable(_next, _next_without_a_thread, trace=False)
    for node in ("begin", "model"):
        builder.add_conditional_edges(node, onward, ["tools", "model", END])
    builder.add_conditional_edges("tools", onward, ["tools", "model"])
    compiled = builder.compile(checkpointer=checkpointer, store=store, name="anyreact")
    # The turn budget ends a run long before this does.
    return compiled.with_config(recursion_limit=2 * MAX_STEPS + 10)


def _next(state: State) -> str:
    if state.get("status"):
        return END
    latest = state["messages"][-1]
    is_due = state.get("steps") and isinstance(latest, AIMessage) and latest.tool_calls
    return "tools" if is_due else "model"


async def _next_without_a_thread(state: State) -> str:
    return _next(state)


def _node(
    step: Callable[[Run], Awaitable[dict[str, Any]]], equipment: Equipment
) -> RunnableCallable:
    async def node(state: State, config: RunnableConfig) -> dict[str, Any]:
        configurable = config.get("configurable", {})
        settings = Context.of(configurable, get_runtime(Context).context)
        run = Run(equipment, settings, state, configurable)
        if run.world:
            run.equipment = equipment.within(run.world, state["messages"])
            run.write_event = get_runtime().stream_writer
        else:
            run.equipment = await equipment.with_mcp()
        update = await step(run)
        # Each write costs time, and a row in a server's database.
        held: Mapping[str, Any] = state
        return {key: new for key, new in update.items() if key not in held or held[key] != new}

    return RunnableCallable(blocking(node), node, name=step.__name__, trace=False)


async def first_step(
    messages: Sequence[Any], tools: Sequence[dict[str, Any]], settings: Mapping[str, Any]
) -> dict[str, Any]:
    """The model's first reply when offered `tools`, given as schemas. Nothing is run."""
    thread = convert_to_messages(messages)
    for position, message in enumerate(thread):
        message.id = message.id or str(position)
    state: Any = {"messages": thread, "world": {}}
    equipment = Equipment([_unrunnable(schema) for schema in tools], closed_worlds=True)
    context = Context.of(settings, None)
    state |= await begin(Run(equipment, context, state))
    while len(state["messages"]) == len(thread):
        update = await think(Run(equipment, context, state))
        state |= update | {"messages": thread + update.get("messages", [])}
    return {key: state[key] for key in Output.__annotations__}


def _unrunnable(schema: dict[str, Any]) -> BaseTool:
    spec = ToolSpec.of(schema)
    return StructuredTool(name=spec.name, description=spec.description, args_schema=spec.parameters)


graph = build_graph()
