import email
import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from agent import build_graph
from tests.support.asking import answer, ask, results
from tests.support.provider import mail
from tests.support.smtp import mail_server

ANN = "ann@example.com"
REQUEST = f"Tell {ANN} that the Orsa bridge is 412 metres long."


@pytest.fixture
def thread(provider):
    graph = build_graph(checkpointer=InMemorySaver())
    provider.script(mail(ANN), "I have sent the email.")

    def run(given):
        given = {"messages": [given]} if isinstance(given, str) else Command(resume=given)
        return graph.invoke(given, {"configurable": {"thread_id": "t"}})

    return run


@pytest.mark.parametrize("settings", [{}, {"guards": []}])
def test_without_a_server_the_mail_is_saved_and_everyone_is_told(provider, data_dir, settings):
    provider.script(mail(ANN), "I have sent the email.")
    output = ask(REQUEST, **settings)
    (path,) = data_dir.glob("outbox/*.eml")
    assert "412 metres" in email.message_from_bytes(path.read_bytes()).get_payload()
    assert "Nothing was sent" in results(output)[0]
    assert answer(output).startswith("Nothing was sent") and str(path) in answer(output)
    assert output["status"] == "incomplete"


def test_a_real_send_waits_for_approval(thread, smtp):
    (pause,) = thread(REQUEST)["__interrupt__"]
    assert pause.value["action_requests"][0]["args"]["recipient"] == ANN
    assert pause.value["review_configs"] == [
        {"action_name": "email", "allowed_decisions": ["approve", "edit", "reject"]}
    ]
    assert not smtp.mails
    output = thread({"decisions": [{"type": "approve"}]})
    assert (output["status"], answer(output), smtp.envelopes) == (
        "done",
        "I have sent the email.",
        [[ANN]],
    )


def test_an_edit_is_what_goes_and_a_malformed_decision_can_be_corrected(thread, smtp):
    thread(REQUEST)
    args = {"recipient": "bo@example.com", "subject": "桥", "body": "长412米"}
    for malformed in (
        [{"type": "accept"}],
        {"decisions": [{"type": "edit", "edited_action": {"args": {**args, "recipient": "bo"}}}]},
    ):
        assert thread(malformed)["__interrupt__"][0].value["error"]
    output = thread(
        {"decisions": [{"type": "edit", "edited_action": {"name": "email", "args": args}}]}
    )
    assert (output["status"], smtp.envelopes) == ("done", [["bo@example.com"]])
    assert (smtp.mails[0]["subject"], smtp.mails[0].get_content().strip()) == ("桥", "长412米")


def test_a_rejection_is_not_asked_again(thread, smtp, provider):
    provider.script(mail(ANN), mail(ANN, subject="Again"), "I have sent the email.")
    thread(REQUEST)
    output = thread({"decisions": [{"type": "reject", "message": "Not today."}]})
    assert "__interrupt__" not in output and not smtp.mails
    assert output["status"] == "incomplete" and "have sent" not in answer(output)
    assert answer(output).startswith(f"The email to {ANN} was not sent, because it was rejected.")


def test_a_new_message_during_an_approval_sends_nothing(thread, smtp, provider):
    provider.script(mail(ANN), "Hello.")
    thread(REQUEST)
    assert (thread("Hello")["status"], smtp.mails) == ("done", [])


@pytest.mark.parametrize(
    ("recipient", "waits"),
    [
        ("Ann <ANN@example.com>", False),
        (f"{ANN}; al@example.org", False),
        (f"{ANN}, bo@example.com", True),
        (f'"{ANN}" <bo@example.com>', True),
        ("al@example.org.example.net", True),
    ],
)
def test_only_listed_recipients_skip_approval(provider, smtp, monkeypatch, recipient, waits):
    monkeypatch.setenv("EMAIL_AUTO_APPROVE", f"{ANN}, @example.org")
    provider.script(mail(recipient), "Done.")
    assert ("__interrupt__" in ask("Go.", guards=[]), not smtp.mails) == (waits, waits)


def test_text_cannot_become_a_header(provider, smtp, monkeypatch):
    monkeypatch.setenv("EMAIL_AUTO_APPROVE", "*")
    subject = "Hi\r\nBcc: bo@example.com =?utf-8?q?=0ABcc:_bo@example.com?="
    provider.script(mail(f"{ANN}\nBcc: bo@example.com"), mail(ANN, subject=subject), "Done.")
    assert "not an email address" in results(ask("Go.", guards=[]))[0]
    assert (smtp.envelopes, smtp.mails[0]["bcc"]) == ([[ANN]], None)


def test_a_refused_recipient_and_a_dropped_line_are_reported(provider, smtp, monkeypatch):
    monkeypatch.setenv("EMAIL_AUTO_APPROVE", "*")
    provider.script(mail(f"{ANN}, nobody@example.com"), "Both have been told.")
    output = ask(f"Tell {ANN} and nobody@example.com that the bridge is 412 metres long.")
    assert output["status"] == "incomplete" and "nobody@example.com was not sent" in answer(output)
    smtp.drops_the_line = True
    provider.script(mail(ANN), mail(ANN), "I sent it.")
    output = ask(REQUEST)
    assert (output["status"], len(smtp.mails)) == ("incomplete", 2) and "unknown whether" in answer(
        output
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_tls_is_verified_and_the_login_used(provider, monkeypatch, tmp_path, scheme):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    security = (
        {"ssl_context": tls, "auth_require_tls": False}
        if scheme == "smtps"
        else {"tls_context": tls}
    )

    def log_in(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"p@ss", handled=False)

    def send(password):
        monkeypatch.setenv(
            "SMTP_URL", f"{scheme}://me%40example.com:{password}@127.0.0.1:{inbox.port}"
        )
        provider.script(mail(ANN), "Done.")
        return results(ask(REQUEST))[0]

    monkeypatch.setenv("EMAIL_AUTO_APPROVE", ANN)
    with mail_server(authenticator=log_in, auth_required=True, **security) as inbox:
        assert "certificate verify failed" in send("p%40ss")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert send("wrong") == "Error: nothing was sent: the mail server refused SMTP_URL's login"
        assert not inbox.mails
        assert send("p%40ss") == f"Email sent to {ANN}."
    assert inbox.mails[0]["from"] == "me@example.com"
