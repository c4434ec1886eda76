"""The policy of the `email` tool. Its targets are addresses, each with a fate of its own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import ToolException

from agent.environment import env, env_list
from agent.ledger import Call, not_run
from agent.notices import notice
from agent.prompts import tools as say
from agent.tools.mail import recipients_of
from agent.tools.policy import Args, ToolPolicy
from agent.words import addresses

_TEMPLATE_FIELD = re.compile(r"\{\{\s?\w[\w .]{0,40}\}\}")


def _check(args: Args) -> str | None:
    if not str(args.get("body", "")).strip():
        return say.EMPTY_MAIL
    field = _TEMPLATE_FIELD.search(f"{args.get('subject')}\n{args['body']}")
    return say.TEMPLATE_FIELD.format(text=field[0]) if field else None


@dataclass(frozen=True)
class MailPolicy(ToolPolicy):
    survives_cancelling = True

    def targets(self, args: Args) -> list[str]:
        # With a bad address there is none: the tool fails on it before anything is sent.
        with suppress(ToolException):
            lines = (str(args.get(name) or "") for name in self.target)
            return [to.lower() for to in recipients_of(*lines)]
        return []

    def unreached(self, call: Call) -> list[str]:
        return [address.lower() for address in call.details.get("refused", [])]

    def falls_short(self, call: Call) -> bool:
        return bool(call.details.get("is_stranded"))

    def is_real(self) -> bool:
        return bool(env("SMTP_URL"))

    def must_ask(self, args: Args, written: str, has_read: bool) -> bool:
        if not super().must_ask(args, written, has_read) or not (to := self.targets(args)):
            return False
        rules = [f"*{r}" if r[0] == "@" else r for r in env_list("EMAIL_AUTO_APPROVE")]
        is_listed = all(any(fnmatchcase(one, rule.lower()) for rule in rules) for one in to)
        # A result can spell an address out in any way, so any that no person wrote is suspect.
        return not is_listed or (has_read and not self.is_covered_by_yes(args, written))

    def is_covered_by_yes(self, args: Args, written: str) -> bool:
        to = self.targets(args)
        return bool(to) and set(to) <= set(addresses(written))

    def notice(self, call: Call, chinese: bool) -> str | None:
        to = ", ".join(self.unreached(call) or self.targets(call.ran_with))
        if call.outcome == "saved":
            name = "saved" if self.falls_short(call) else "filed"
            return notice(name, chinese, to=to, path=call.details["path"])
        outcome = "failed" if self.unreached(call) else call.outcome
        is_short = outcome in {"failed", "rejected", "unknown"}
        return (
            notice(f"mail {outcome}", chinese, to=to or call.ran_with.get("recipient"))
            if is_short
            else None
        )

    def record_keys(self, call: ToolCall) -> list[str]:
        # By recipient alone, because a model that is asked again words its mail anew.
        return self.targets(call["args"])

    def only_for(self, args: Args, keys: Sequence[str]) -> Args:
        to = self.targets({"recipient": args.get("recipient")})
        lines = ([key for key in keys if (key in to) == is_to] for is_to in (True, False))
        recipient, cc = map(", ".join, lines)
        return args | {"recipient": recipient} | ({"cc": cc} if "cc" in args else {})

    def to_record(self, call: Call) -> dict[str, Any]:
        return super().to_record(call) | {"mail": call.details.get("mail")}

    def from_record(self, call: ToolCall, key: str, stored: dict[str, Any] | None) -> ToolMessage:
        message = super().from_record(call, key, stored)
        if stored:
            mail = stored.get("mail") or dict.fromkeys(("subject", "body"), say.DELETED)
            message.content = say.EARLIER_MAIL.format(recipient=key, **mail)
            message.artifact = {"outcome": "sent", "mail": mail | {"recipients": [key]}}
        return message

    def merged(self, call: ToolCall, results: list[ToolMessage]) -> ToolMessage:
        """One result for a mail whose recipients fared differently. The worst outcome stands."""
        if len(results) == 1:
            return results[0]
        text = "\n".join(dict.fromkeys(result.text for result in results))
        for outcome in ("unknown", "failed"):
            if any(result.artifact["outcome"] == outcome for result in results):
                return not_run(call, text, outcome)
        last = results[-1].artifact
        reached = [to for result in results for to in result.artifact["mail"]["recipients"]]
        artifact = last | {"mail": last["mail"] | {"recipients": reached}}
        return results[-1].model_copy(update={"content": text, "artifact": artifact})


MAIL_POLICY = MailPolicy(may_repeat=False, target=("recipient", "cc"), check=_check)
