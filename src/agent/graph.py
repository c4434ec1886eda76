"""The agent.

    begin -> model <-> tools
               |
             verify -> model | end

A run ends when a node sets a status.
"""

from collections.abc import Mapping, Sequence
from typing import Any, get_type_hints

from langchain_core.messages import AIMessage, SystemMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore
from langgraph.types import Checkpointer, Command

from agent import hosting
from agent.channels import changes
from agent.context import MAX_STEPS, Context, with_defaults
from agent.guards import Guard
from agent.models.objects import ChatModel, spec_of
from agent.nodes.begin import begin
from agent.nodes.blueprint import Blueprint
from agent.nodes.model import call_model
from agent.nodes.node_context import NodeContext
from agent.nodes.runnable import Step
from agent.nodes.serving import Node, served
from agent.nodes.tools import call_tools
from agent.nodes.verify import verify
from agent.protocol.response_format import format_of
from agent.protocol.toolspec import ToolSpec
from agent.state import Input, Output, State, extended
from agent.tools import BUILTIN_TOOLS
from agent.tools.policy import Tool, as_tool
from agent.tools.registry import ToolRegistry
from agent.tools.world import World, world_of

Graph = CompiledStateGraph[State, Any, Input, Output]

_NODES: dict[str, Node] = {
    "begin": begin,
    "model": call_model,
    "tools": call_tools,
    "verify": verify,
}
_EDGES = {
    "begin": ["model", "tools", END],
    "model": ["tools", "verify", "model", END],
    "tools": ["model", "tools", END],
    "verify": ["model", END],
}


def build_graph(
    tools: Sequence[Tool | dict[str, Any]] | None = None,
    checkpointer: Checkpointer = None,
    closed_worlds: bool = False,
    store: BaseStore | None = None,
    *,
    model: str | ChatModel | None = None,
    system_prompt: str | SystemMessage | None = None,
    response_format: Any = None,
    guards: Sequence[Guard] = (),
    state_schema: type | None = None,
    context_schema: type | None = None,
    name: str = "anyreact",
    settings: Mapping[str, Any] | None = None,
) -> Graph:
    """The arguments that `create_agent` has too mean the same here.

    `tools` take the place of the built-in ones, which are in `agent.tools.BUILTIN_TOOLS`.
    `guards` run after the built-in ones, and no setting switches them off.
    `settings` are the defaults for a run's settings.
    """
    if isinstance(tools, str | Runnable):
        raise TypeError("The first argument is the list of tools. Give a model as model=...")
    if strays := [guard for guard in guards if not isinstance(guard, Guard)]:
        raise TypeError(f"guards takes instances of agent.guards.Guard, not {strays[0]!r}.")
    given = list(BUILTIN_TOOLS if tools is None else tools)
    registry = ToolRegistry(
        [as_tool(tool) for tool in given if not isinstance(tool, dict)],
        [tool for tool in given if isinstance(tool, dict)],
    )
    defaults = {"model": model if isinstance(model, str) else None, **(settings or {})}
    if system_prompt is not None:
        defaults["system_prompt"] = getattr(system_prompt, "text", system_prompt)
    blueprint = Blueprint(
        guards,
        None if isinstance(model, str | None) else spec_of(model),
        None if response_format is None else format_of(response_format),
        defaults,
        closed_worlds,
    )
    whole, taken, returned = extended(state_schema, "Shallow" not in type(checkpointer).__name__)
    hosting.graphs_models.update(Context.of(defaults, None).models)
    hosting.context_keys.update(get_type_hints(context_schema) if context_schema else ())
    builder = StateGraph(
        whole, context_schema or with_defaults(defaults), input_schema=taken, output_schema=returned
    )
    builder.add_edge(START, "begin")
    for node, step in _NODES.items():
        builder.add_node(node, _as_node(step, registry, blueprint))
        builder.add_conditional_edges(node, Step("next", _onward), _EDGES[node])
    compiled = builder.compile(checkpointer=checkpointer, store=store, name=name)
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


async def _onward(state: State, _: RunnableConfig) -> str:
    return _next(state)


def _as_node(step: Node, registry: ToolRegistry, blueprint: Blueprint) -> Step:
    async def node(state: Any, config: RunnableConfig) -> Any:
        configurable, runtime = config.get("configurable", {}), get_runtime(Context)
        hosting.check_authenticated(configurable)
        world = world_of(state.get("world"), blueprint.closed_worlds)
        tools = registry.within(world, state["messages"]) if world else await registry.with_mcp()
        settings = Context.of({**blueprint.defaults, **_stated(configurable)}, runtime.context)
        run = NodeContext(
            tools.with_deep_think if settings.reasoner_model else tools,
            settings,
            state,
            configurable,
            world,
            blueprint,
            runtime.stream_writer if world else None,
        )
        if run.is_served:
            update = changes(state, await served(step, run, is_first=step is begin))
        else:
            await run.prepare()
            update = changes(state, await step(run))
        return [Command(update=update), *run.commands] if run.commands else update

    return Step(step.__name__, node)


def _stated(configurable: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in configurable.items() if value is not None}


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
        await run.prepare()
        update = await _NODES[name](run)
        state |= update | {"messages": thread + update.get("messages", [])}
        name = _next(state)
    return {key: state[key] for key in Output.__annotations__ if key in state}


def _unrunnable(schema: dict[str, Any]) -> BaseTool:
    spec = ToolSpec.of(schema)
    return StructuredTool(name=spec.name, description=spec.description, args_schema=spec.parameters)


graph = build_graph()
