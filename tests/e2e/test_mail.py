"""Mail from a running desk to a real SMTP server."""

import asyncio

from tests.support.desk import LiveDesk
from tests.support.mail import MailServer
from tests.support.programs import eventually


class SlowToAnswer(MailServer):
    """Takes its first letter, but is still to say so when the sender dies."""

    async def handle_DATA(self, *arguments):  # noqa: N802
        reply = await super().handle_DATA(*arguments)
        if len(self.letters) == 1:
            await asyncio.sleep(60)
        return reply


def test_kill_between_sending_and_recording_repeats_the_same_letter_and_loses_none(tmp_path):
    with SlowToAnswer() as server:
        desk = LiveDesk(tmp_path, HANDOFF_MAIL_DELAY="0", HANDOFF_ENCODER="off", **server.environment)
        desk.python("make_shop()")
        with desk:
            desk.chat("alice@example.com").say("hello")
            request = {"kind": "cancel_order", "order": "#1003", "customer": "alice@example.com", "client_id": "1"}
            desk.approve(desk.post("/approvals", **request))
            eventually(lambda: server.letters)
            desk.kill()
            desk.start()
            eventually(lambda: len(server.letters) == 2)
        outbox = desk.python("from tickets.models import Letter; print(*Letter.objects.values_list('status', 'body'))")
    first, second = server.letters
    assert outbox.strip() == "('sent', '')"
    assert first["Message-ID"] == second["Message-ID"]
    assert "order #1003 is cancelled" in second.get_content()
    assert f"{desk.url}/chat/" in second.get_content()
