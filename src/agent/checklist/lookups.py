"""Adds the look-ups that a request implies, and gives each the subject that it leaves unsaid."""

import re
from dataclasses import dataclass, field, replace

from agent.checklist import intents, lexicon
from agent.checklist.evidence import topic
from agent.checklist.names import names, without_names
from agent.checklist.quantities import quantities
from agent.checklist.steps import TOOLS, Request, Step
from agent.words import ADDRESS, is_chinese, terms


def with_lookups(request: Request, earlier: str) -> list[Step]:
    steps = list(request.steps)
    # "See to it" and "look it up" add nothing to the steps beside them.
    steps = [s for s in steps if s.kind != "find" or s.required or topic(s.text)] or steps
    if steps and steps[0].kind == "send" and not steps[0].material and not steps[0].condition:
        # "Before you email Jo, look up X": a mail with nothing to say yet comes last.
        steps.sort(key=lambda step: step.kind == "send")
    plan = _Plan([ADDRESS.sub("", fact) for fact in request.given], earlier)
    for step in steps:
        plan.take(step)
    if not steps and (subject := plan.about_named()):
        plan.look_up(subject, optional=True)
    has_condition = any(step.condition for step in plan.steps)
    return [replace(s, decides=has_condition and s.kind == "find") for s in plan.steps]


@dataclass
class _Plan:
    given: list[str]
    earlier: str
    steps: list[Step] = field(default_factory=list)

    @property
    def finds(self) -> list[Step]:
        return [step for step in self.steps if step.kind == "find"]

    def take(self, step: Step) -> None:
        content = step.text if step.kind in {"find", "calculate"} else intents.content_of(step.text)
        condition = step.condition
        if condition and not condition.unclear and not self.states_figure(condition.text):
            is_own_subject = self.finds or self.earlier or names(f"So {condition.text}")
            self.need(condition.text if is_own_subject else f"{content}. {condition.text}")
        if step.kind == "find":
            self.find(step)
            return
        if step.kind == "calculate" and not self.states_figure(content, at_least=2):
            self.need(content)
        elif step.kind == "write" and not step.material:
            is_summary = lexicon.SUMMARISES.search(step.text)
            if is_summary or (lexicon.DEFINITE.search(content) and names(f"So {content}")):
                self.need(content, optional=not is_summary, step=step)
        elif step.kind == "send" and not step.material and not lexicon.SOCIAL.match(step.text):
            self.need_for_mail(step, content)
        self.steps.append(step)

    def need_for_mail(self, step: Step, content: str) -> None:
        is_loose = bool(re.search(r"\babout\b", step.text) or not lexicon.DEFINITE.search(content))
        words = set(terms(" ".join(topic(lexicon.POINTS_BACK.sub("", content)))))
        mails = [intents.content_of(s.text) for s in self.steps if s.kind == "send"]
        if any(s.kind == "write" for s in self.steps) or content in mails:
            return
        if any(s.kind == "calculate" for s in self.steps) and not names(content):
            return
        if self.finds and mails and len(words) > 1 and not step.condition:
            self.look_up(self.in_context(content))  # Each recipient is to get something else.
        elif words - set(terms(" ".join(self.given))) or not any(
            map(lexicon.STATES.search, self.given)
        ):
            self.need(content, optional=is_loose and not self.given, step=step)
        elif any(map(lexicon.WONDERS.search, self.given)):
            self.need(content, step=step)

    def need(self, text: str, optional: bool = False, step: Step | None = None) -> None:
        """Looks a text up if it brings a new subject, or if nothing has been looked up yet."""
        # Cut from its sentence, a text's first capital is a name's unless it is a verb's.
        is_name_first = text[:1].isupper() and not lexicon.VERB_FIRST.match(text)
        text = f"about {text}" if is_name_first else text
        seen = set(terms(" ".join(find.text for find in self.finds)))
        is_new = any(not set(terms(name)) <= seen for name in names(text))
        if is_new or not (self.finds or self.earlier):
            subject = self.in_context(text)
            if len(topic(subject)) > 1 or is_new or is_chinese(subject):
                self.look_up(subject, optional, step if self.finds else None)

    def find(self, step: Step) -> None:
        is_vague = not topic(step.text) or lexicon.REPORTS.match(step.text)
        if not names(step.text) and self.steps and (is_vague or step.text in self.conditions()):
            return  # "Look it up" and "tell me" add nothing to what is already there.
        if not names(step.text) and any(s.material for s in self.steps) and not self.finds:
            return
        if self.earlier and not topic(lexicon.POINTS_BACK.sub("", step.text)):
            return  # "How much was it?" is about the last answer.
        # A condition cannot be put on the first look-up, which is what decides it.
        condition = step.condition if self.finds else None
        self.steps.append(replace(step, text=self.in_context(step.text), condition=condition))

    def conditions(self) -> set[str]:
        return {step.condition.text for step in self.steps if step.condition}

    def look_up(self, text: str, optional: bool = False, under: Step | None = None) -> None:
        condition = under.condition if under else None
        step = Step("find", text, condition, tool=TOOLS["find"], implied=True, optional=optional)
        self.steps.append(step)

    def in_context(self, text: str) -> str:
        """The text with its subject, where that was named elsewhere."""
        named, previous = names(text), self.earlier.rpartition("\n")[2]
        if named and previous and len(terms(text)) <= len(terms(" ".join(named))) + 1:
            for name in names(previous):  # "And the other tower?"
                previous = previous.replace(name, "")
            return f"{text} {previous}"
        if named or (self.finds and lexicon.BUILDS_ON.search(text)) or "@" in text:
            return text
        if self.finds:
            last = self.finds[-1].text
            is_self_contained = not names(last) and len(terms(text)) > 3
            return text if is_self_contained else f"About {', '.join(names(last)) or last}. {text}"
        is_short = len(topic(text)) < 7
        context = self.about_named() or (". ".join(self.given) if is_short else "")
        return f"{context}. {text}" if context else text

    def about_named(self) -> str:
        return ". ".join(fact for fact in self.given if names(fact))

    def states_figure(self, text: str, at_least: int = 1) -> bool:
        """Whether the request itself supplies the figures, and names nothing to look up."""
        text = text[:1].lower() + text[1:]
        own = [text] if at_least > 1 else []
        figures = quantities(without_names(". So ".join(["", *self.given, *own])))
        is_named = names(f"So {text}") or (own and self.about_named())
        return len([q for q in figures if not q.spelled]) >= at_least and not is_named
