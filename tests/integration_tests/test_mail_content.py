"""Copies, attachments, HTML and addresses, as a real SMTP server receives them."""

import pytest
from aiosmtpd.smtp import AuthResult

from agent.tools.mail_policy import MAIL_POLICY
from tests.support import office
from tests.support.asking import answer, ask, results
from tests.support.provider import call, mail, need
from tests.support.smtp import mail_server

ANN, BO = "ann@example.com", "bo@example.com"


def letter(**more):
    return call("email", **{"recipient": ANN, "subject": "Lease", "body": "See it.", **more})


@pytest.fixture
def unasked(monkeypatch):
    monkeypatch.setenv("EMAIL_AUTO_APPROVE", "*")


def test_a_copy_an_attachment_and_markdown_arrive(provider, smtp, documents, unasked):
    office.write_pdf(documents / "Bail été.pdf", "The lease.")
    body = "**Total:** 5 <script>x()</script> ![a](https://example.com/p) [b](javascript:x())"
    provider.requires(need("email", ANN, "recipient"), need("email", BO, "cc"))
    provider.script(letter(cc=BO, body=body, attachments=["bail été.pdf"]), "Sent.")
    assert ask(f"Mail the lease to {ANN}, cc {BO}.")["status"] == "done"
    (sent,), (attached,) = smtp.mails, smtp.mails[0].iter_attachments()
    assert (smtp.envelopes, sent["to"], sent["cc"]) == ([[ANN, BO]], ANN, BO)
    assert attached.get_filename() == "Bail été.pdf"
    assert attached.get_content() == (documents / "Bail été.pdf").read_bytes()
    html = sent.get_body(("html",)).get_content()
    assert "<strong>Total:</strong> 5 &lt;script&gt;" in html
    assert "<img" not in html and 'href="javascript' not in html
    assert sent.get_body(("plain",)).get_content().strip() == body


@pytest.mark.parametrize("source", ["missing.pdf", "../secret.txt"])
def test_a_mail_does_not_go_without_its_attachment(provider, smtp, tmp_path, unasked, source):
    (tmp_path / "secret.txt").write_text("hunter2")
    provider.script(letter(attachments=[source]), "Sent.")
    output = ask(f"Mail it to {ANN}.")
    assert (output["status"], smtp.mails) == ("incomplete", [])


def test_the_rules_for_recipients_cover_a_copy_and_the_approval_shows_all(
    provider, smtp, monkeypatch
):
    monkeypatch.setenv("EMAIL_AUTO_APPROVE", ANN)
    provider.script(letter(cc=BO, attachments=["bridge.md"]), "Sent.")
    (request,) = ask(f"Mail {ANN}.")["__interrupt__"][0].value["action_requests"]
    assert all(text in request["description"] for text in (ANN, BO, "bridge.md"))
    assert request["unsourced"] == [BO] and not smtp.mails
    assert not MAIL_POLICY.is_covered_by_yes(request["args"], f"Mail {ANN}.")


@pytest.mark.parametrize(
    ("address", "part", "envelope"),
    [
        ("müller@example.com", "ller@example.com", "müller@example.com"),
        ("r&d@example.com", "d@example.com", "r&d@example.com"),
        ("o'neil@example.com", "neil@example.com", "o'neil@example.com"),
        ("ann@bücher.example.com", "ann@b", "ann@xn--bcher-kva.example.com"),
        ("用户@example.com", "户@example.com", "用户@example.com"),
    ],
)
def test_an_address_is_read_whole(provider, smtp, unasked, address, part, envelope):
    written = f"Write to {address}."
    assert MAIL_POLICY.is_covered_by_yes({"recipient": address}, written)
    assert not MAIL_POLICY.is_covered_by_yes({"recipient": part}, written)
    provider.script(mail(address), "Sent.")
    assert (ask(written)["status"], smtp.envelopes) == ("done", [[envelope]])


def test_a_folder_can_be_the_way_of_delivery(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("EMAIL_FOLDER", str(tmp_path / "post"))
    provider.script(mail(ANN), "I have sent it.")
    output = ask(f"Mail {ANN}.")
    (path,) = (tmp_path / "post").iterdir()
    assert output["status"] == "done" and str(path) in answer(output)


@pytest.mark.parametrize(("drops", "mails"), [(1, 1), (9, 0)])
def test_a_line_that_drops_before_the_data_is_tried_again(provider, smtp, unasked, drops, mails):
    smtp.early_drops = drops
    provider.script(mail(ANN), "Sent.")
    output = ask(f"Mail {ANN}.")
    assert (len(smtp.mails), output["receipts"][0]["outcome"]) == (mails, ["failed", "sent"][mails])


@pytest.mark.filterwarnings("ignore")
def test_a_password_may_have_any_letter(provider, monkeypatch, unasked):
    def log_in(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == "pässwörd".encode(), handled=False)

    with mail_server(authenticator=log_in, auth_required=True, auth_require_tls=False) as inbox:
        monkeypatch.setenv("SMTP_URL", f"smtp://me%40example.com:pässwörd@127.0.0.1:{inbox.port}")
        provider.script(mail(ANN), "Sent.")
        assert results(ask(f"Mail {ANN}.")) == [f"Email sent to {ANN}."]
