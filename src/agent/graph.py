"""The agent.

    begin -> model <-> tools
               |
             verify -> model | end

A run ends when a node sets a status.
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

from agent.context import MAX_STEPS, Context
from agent.guards import Guard
from agent.nodes.begin import begin
from agent.nodes.model import call_model
from agent.nodes.node_context import NodeContext
from agent.nodes.tools import call_tools
from agent.nodes.verify import verify
from agent.protocol.toolspec import ToolSpec
from agent.state import Input, Output, State
from agent.sync_bridge import blocking
from agent.tools import BUILTIN_TOOLS
from agent.tools.policy import Tool, as_tool
from agent.tools.registry import ToolRegistry
from agent.tools.world import World, world_of

Graph = CompiledStateGraph[State, Context, Input, Output]
Node = Callable[[NodeContext], Awaitable[dict[str, Any]]]

_NODES: dict[str, Node] = {
    "begin": begin,
    "model": call_model,
    "tools": call_tools,
    "verify": verify,
}
_EDGES = {
    "begin": ["model", "tools", END],
    "model": ["tools", "verify", "model", END],
    "tools": ["model", "tools"],
    "verify": ["model", END],
}


def build_graph(
    tools: Sequence[Tool] | None = None,
    checkpointer: Checkpointer = None,
    closed_worlds: bool = False,
    store: BaseStore | None = None,
    *,
    guards: Sequence[Guard] = (),
) -> Graph:
    """`tools` take the place of the built-in ones, which are in `agent.tools.BUILTIN_TOOLS`.

    `guards` run after the built-in ones, and no setting switches them off.
    """
    if strays := [guard for guard in guards if not isinstance(guard, Guard)]:
        raise TypeError(f"guards takes instances of agent.guards.Guard, not {strays[0]!r}.")
    registry = ToolRegistry([as_tool(t) for t in (BUILTIN_TOOLS if tools is None else tools)])

    def runnable(step: Node) -> RunnableCallable:
        async def node(state: State, config: RunnableConfig) -> dict[str, Any]:
            run = await _node_context(state, config, registry, guards, closed_worlds)
            # Each write costs time, and a row in a server's database.
            held: Mapping[str, Any] = state
            return {k: new for k, new in (await step(run)).items() if held.get(k, ...) != new}

        return RunnableCallable(blocking(node), node, name=step.__name__, trace=False)

    builder = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    builder.add_edge(START, "begin")
    onward = RunnableCallable(_next, _next_without_a_thread, trace=False)
    for name, step in _NODES.items():
        builder.add_node(name, runnable(step))
        builder.add_conditional_edges(name, onward, _EDGES[name])
    compiled = builder.compile(checkpointer=checkpointer, store=store, name="anyreact")
    # A draft may claim what never happened, so no stream or snapshot shows it.
    compiled.stream_channels = [key for key in compiled.stream_channels_list if key != "draft"]
    # The turn budget ends a run long before this does.
    return compiled.with_config(recursion_limit=2 * MAX_STEPS + 10)


def _next(state: State) -> str:
    if state.get("status"):
        return END
    if state.get("draft"):
        return "verify"
    latest = state["messages"][-1]
    is_due = state.get("steps") and isinstance(latest, AIMessage) and latest.tool_calls
    return "tools" if is_due else "model"


async def _next_without_a_thread(state: State) -> str:
    return _next(state)


async def _node_context(
    state: State,
    config: RunnableConfig,
    registry: ToolRegistry,
    guards: Sequence[Guard],
    closed_worlds: bool,
) -> NodeContext:
    configurable, runtime = config.get("configurable", {}), get_runtime(Context)
    world = world_of(state.get("world"), closed_worlds)
    run = NodeContext(
        registry.within(world, state["messages"]) if world else await registry.with_mcp(),
        Context.of(configurable, runtime.context),
        state,
        configurable,
        world,
        guards,
        runtime.stream_writer if world else None,
    )
    await run.learn_sizes()
    return run


async def first_step(
    messages: Sequence[Any], tools: Sequence[dict[str, Any]], settings: Mapping[str, Any]
) -> dict[str, Any]:
    """The model's first reply when offered `tools`, given as schemas. Nothing is run."""
    thread = convert_to_messages(messages)
    for position, message in enumerate(thread):
        message.id = message.id or str(position)
    state: Any = {"messages": thread}
    registry = ToolRegistry([_unrunnable(schema) for schema in tools])
    name = "begin"
    while name not in {"tools", END}:
        run = NodeContext(registry, Context.of(settings, None), state, world=World())
        await run.learn_sizes()
        update = await _NODES[name](run)
        state |= update | {"messages": thread + update.get("messages", [])}
        name = _next(state)
    return {key: state[key] for key in Output.__annotations__}


def _unrunnable(schema: dict[str, Any]) -> BaseTool:
    spec = ToolSpec.of(schema)
    return StructuredTool(name=spec.name, description=spec.description, args_schema=spec.parameters)


graph = build_graph()
