"""An outbox: mail is written with the change that causes it, and retried until the mail server takes it."""

import logging
import threading
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.core.mail import send_mail

from common import clock
from owners.models import OutgoingMail

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 14  # With waits that double from a minute, about eleven days.
MOST_PER_SWEEP = 200

_ABOUT_ONE_MESSAGE = (SMTPRecipientsRefused, SMTPDataError, ValueError)
_request_is_sending = threading.Lock()


def send_due() -> None:
    for mail in OutgoingMail.objects.filter(send_at__lte=clock.now()).order_by("send_at")[:MOST_PER_SWEEP]:
        if not send(mail):
            return


def hurry(mail: OutgoingMail) -> None:
    """Send from within a request. One at a time, or a server that hangs would take every thread that writes."""
    if _request_is_sending.acquire(blocking=False):
        try:
            send(mail)
        finally:
            _request_is_sending.release()


def send(mail: OutgoingMail) -> bool:
    """Make one attempt, unless another process is making it. False if the mail server failed."""
    row = OutgoingMail.objects.filter(pk=mail.pk)
    retry_at = clock.now() + timedelta(minutes=2**mail.attempts)
    if not row.filter(attempts=mail.attempts).update(attempts=mail.attempts + 1, send_at=retry_at):
        return True
    try:
        send_mail(mail.subject, mail.body, None, [mail.recipient])
    except (OSError, ValueError) as error:
        logger.warning("Mail %s was not sent: %s", mail.pk, type(error).__name__)
        row.filter(attempts__gte=MOST_ATTEMPTS).delete()
        return isinstance(error, _ABOUT_ONE_MESSAGE)
    row.delete()
    return True
