import re

from tests.support import rules
from tests.support.asking import ask, results
from tests.support.provider import call


def test_a_text_longer_than_the_context_loses_no_part(provider):
    provider.rule = rules.short_context
    text = "".join(f"{'Padding goes here. ' * 60}Fact{n}.\n\n" for n in range(12))

    def respond(body):
        if body["model"] == "aide":
            return " ".join(re.findall(r"Fact\d+", body["messages"][0]["content"]))
        return "Done." if len(provider.requests) > 1 else call("document_summarizer", text=text)

    provider.respond = respond
    output = ask("Go.", helper_model="custom/aide")
    assert results(output) == [" ".join(f"Fact{n}" for n in range(12))]
    assert output["status"] == "done"
