"""The documents that have come up in a conversation. A small model is offered no others."""

import re
from dataclasses import replace

from agent.guards.context import GuardContext
from agent.ledger import written_by_user
from agent.prompts.tools import ATTACHMENTS, SOURCE
from agent.protocol.toolspec import ToolSpec
from agent.tools.documents.reading import MEDIA_TYPES

_SUFFIX = "|".join(map(re.escape, MEDIA_TYPES))
_FILE_OR_PAGE = re.compile(rf"://|(?:{_SUFFIX})\b", re.I)
_LONG_TEXT = 200


def lacks_source(spec: ToolSpec, context: GuardContext) -> bool:
    """Whether a call would need a document, when none has been named yet."""
    if not (names := _described(spec, SOURCE)):
        return False
    calls = [*context.ledger.earlier_calls, *context.ledger.calls]
    texts = [written_by_user(context.messages), *(c.result.text for c in calls if c.succeeded)]
    takes_text = not names & set(spec.required)
    return not any(_FILE_OR_PAGE.search(t) or (takes_text and len(t) > _LONG_TEXT) for t in texts)


def with_real_attachments(spec: ToolSpec, context: GuardContext) -> ToolSpec:
    """Left free, it attaches a file that it has made up, and the mail fails."""
    names = _described(spec, ATTACHMENTS)
    calls = [*context.ledger.earlier_calls, *context.ledger.calls]
    if not names or not calls or _FILE_OR_PAGE.search(written_by_user(context.messages)):
        return spec  # It may know the name from the user alone.
    sources = {hit["source"] for call in calls for hit in call.details.get("hits", [])}
    found = sorted(one for one in sources if "://" not in one and _FILE_OR_PAGE.search(one))
    fields = {name: one for name, one in spec.fields.items() if name not in names}
    if found:
        choice = {"type": "array", "items": {"enum": found}, "maxItems": len(found)}
        fields |= dict.fromkeys(names, choice)
    return replace(spec, parameters=spec.parameters | {"properties": fields})


def _described(spec: ToolSpec, description: str) -> set[str]:
    fields = {name: one for name, one in spec.fields.items() if isinstance(one, dict)}
    return {name for name, one in fields.items() if one.get("description") == description}
