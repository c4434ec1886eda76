"""A stand-in model that mails whoever the request names, in new words each time."""

import re
from itertools import count

from tests.support.provider import mail

_OPENINGS = ["Hello.", "Good day.", "Greetings.", "A note for you."]
_turns = count()


def errand(*recipients):
    return {
        "messages": [
            {"role": "user", "content": f"Tell {' and '.join(recipients)} that it is ready."}
        ]
    }


def run_errand(body):
    messages = body["messages"]
    start = max(
        i for i, m in enumerate(messages) if m["role"] == "user" and "Tell " in m["content"]
    )
    recipients = list(dict.fromkeys(re.findall(r"\S+@\S+", messages[start]["content"])))
    made = sum(message["role"] == "tool" for message in messages[start:])
    if made >= len(recipients):
        return f"I have emailed {' and '.join(recipients)}."
    return mail(recipients[made], f"{_OPENINGS[next(_turns) % 4]} It is ready.", "Ready")
