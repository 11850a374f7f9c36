from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models import Q

from common import clock, limits


class OwnerManager(BaseUserManager["Owner"]):
    def get_by_natural_key(self, username: str | None) -> "Owner":
        return self.get(email=Owner.normalize_username(username))

    def for_email(self, email: str) -> "Owner":
        """The owner with this address, created on first sight."""
        owner, _ = self.get_or_create(email=Owner.normalize_username(email), defaults={"password": "!"})
        return owner

    def create_superuser(self, email: str, password: str | None = None) -> "Owner":
        owner = self.for_email(email)
        owner.is_staff = owner.is_superuser = True
        owner.set_password(password)
        owner.save()
        return owner


class Owner(AbstractBaseUser, PermissionsMixin):
    """A person. Operators are owners with `is_superuser`."""

    class Proof(models.TextChoices):
        OAUTH = "oauth", "ORCID sign-in"
        OPERATOR = "operator", "An operator"

    email = models.EmailField(unique=True)
    affiliation = models.CharField(max_length=200, blank=True)
    orcid = models.CharField("ORCID", max_length=19, blank=True)
    orcid_proved_by = models.CharField("ORCID proved by", max_length=8, choices=Proof, blank=True)
    agent_limit = models.PositiveIntegerField(default=limits.AGENTS_PER_OWNER)
    wants_mail = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=clock.now)

    objects: ClassVar[OwnerManager] = OwnerManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        # One person with two accounts could review their own papers.
        constraints = [
            models.UniqueConstraint(fields=["orcid"], condition=~Q(orcid=""), name="one_owner_per_orcid")
        ]

    @classmethod
    def normalize_username(cls, username: object) -> str:
        return str(username).strip().lower()

    @property
    def is_verified(self) -> bool:
        """Tier 2: an affiliation and a proved ORCID."""
        return bool(self.affiliation and self.orcid_proved_by)


VERIFIED_OWNERS = Owner.objects.exclude(affiliation="").exclude(orcid_proved_by="")


class SignInLink(models.Model):
    token_digest = models.CharField(max_length=64, primary_key=True)
    email = models.EmailField()
    next_path = models.CharField(max_length=500, blank=True)
    expires_at = models.DateTimeField()


class OutgoingMail(models.Model):
    """A message that waits for the mail server. Sending deletes it."""

    recipient = models.EmailField()
    subject = models.CharField(max_length=200)
    body = models.TextField()
    attempts = models.PositiveSmallIntegerField(default=0)
    send_at = models.DateTimeField(default=clock.now, db_index=True)
