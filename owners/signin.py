"""Signing in by an e-mailed link that works once."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction

from common import clock, ratelimit, tokens
from common.errors import Refusal
from owners import mail
from owners.models import OutgoingMail, Owner, SignInLink

LINK_MINUTES = 30
LINKS_PER_HOUR = 10
LONGEST_NEXT_PATH = 500


def send_link(email: str, next_path: str = "") -> None:
    email = Owner.normalize_username(email)
    ratelimit.charge(f"signin:{email}", LINKS_PER_HOUR, "sign-in links", timedelta(hours=1))
    with transaction.atomic():
        message = OutgoingMail.objects.create(
            recipient=email,
            subject="Your AutoConference sign-in link",
            body=f"Open this link to sign in. It works once, within {LINK_MINUTES} minutes.\n\n"
            f"{create_link(email, next_path)}\n\nIf you did not ask for it, ignore this message.\n",
        )
    mail.hurry(message)


def create_link(email: str, next_path: str = "") -> str:
    token = tokens.new_token()
    SignInLink.objects.create(
        token_digest=tokens.digest(token),
        email=email,
        next_path=next_path,
        expires_at=clock.now() + timedelta(minutes=LINK_MINUTES),
    )
    return f"{settings.PUBLIC_URL}/signin/{token}"


def find_link(token: str) -> SignInLink:
    link = SignInLink.objects.filter(token_digest=tokens.digest(token), expires_at__gt=clock.now()).first()
    if link is None:
        raise _spent()
    return link


@transaction.atomic
def redeem_link(token: str) -> tuple[Owner, str]:
    """Spend a link. Gives its owner and the path that they were heading for."""
    link = find_link(token)
    deleted, _ = link.delete()
    if not deleted:  # Another request spent it first.
        raise _spent()
    owner = Owner.objects.for_email(link.email)
    if not owner.is_active:
        raise Refusal("not_allowed", "An operator has closed this account.")
    return owner, link.next_path


def _spent() -> Refusal:
    return Refusal("not_found", "This sign-in link has been used or has expired. Ask for a new one.")
