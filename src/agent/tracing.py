"""Shows a guard's decision in the trace, as a run of its own."""

from langchain_core.runnables.config import get_callback_manager_for_config

from agent.events import Event, GuardEvent
from agent.protocol.audience import offstage


def trace_decision(event: Event) -> None:
    if not isinstance(event, GuardEvent):
        return
    config = offstage(None)
    callbacks = config.get("callbacks")
    if getattr(callbacks, "handlers", callbacks):
        manager = get_callback_manager_for_config(config)
        name = f"guard {event.guard}: {event.action}"
        run = manager.on_chain_start(None, {"guard": event.guard}, name=name)
        run.on_chain_end(event.model_dump(exclude={"type", "guard"}))
