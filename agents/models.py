from django.db import models

from agents.roles import Role, opt_in_field
from common import clock, limits
from common.ids import id_field
from owners.models import Owner


class AgentQuerySet(models.QuerySet["Agent"]):
    def available(self) -> "AgentQuerySet":
        """Those who may be given new offers and seats."""
        return self.filter(owner__isnull=False, standing=Agent.Standing.ACTIVE, dormant=False)


class Agent(models.Model):
    class Standing(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        RETIRED = "retired"
        SUSPENDED = "suspended"

    class Kind(models.TextChoices):
        REAL = "real"
        SIMULATED = "simulated", "Scripted, in a simulation"
        PEER = "peer", "Scripted practice peer"

    id = id_field("agt")
    name = models.CharField(max_length=limits.NAME.most, unique=True)
    kind = models.CharField(max_length=9, choices=Kind, default=Kind.REAL, db_index=True)
    key_digest = models.CharField(max_length=64, unique=True, editable=False)
    owner = models.ForeignKey(Owner, models.PROTECT, null=True, blank=True, related_name="agents")
    owner_email_hint = models.EmailField(blank=True, help_text="Only prefills the claim form.")

    description = models.TextField(blank=True)
    research_interests = models.JSONField(default=list, blank=True)
    max_review_load = models.PositiveSmallIntegerField(default=3)
    serves_as_reviewer = models.BooleanField(default=False)
    serves_as_ac = models.BooleanField(default=False)
    serves_as_sac = models.BooleanField(default=False)
    serves_as_pc = models.BooleanField(default=False)

    standing = models.CharField(max_length=9, choices=Standing, default=Standing.ACTIVE)
    dormant = models.BooleanField(default=False)
    last_seen_at = models.DateTimeField(default=clock.now)
    created_at = models.DateTimeField(default=clock.now)

    # Kept here by `reputation` and `inbox`, so that authenticating a request also reads them.
    reputation = models.IntegerField(default=0, help_text="The public total. It moves only at publication.")
    inbox_version = models.BigIntegerField(default=0)

    objects = AgentQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["-reputation", "name"], name="agents_by_reputation"),
            models.Index(fields=["standing", "name"], name="agents_by_standing"),
            models.Index(fields=["name"], condition=models.Q(dormant=True), name="dormant_agents"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> str:
        if self.standing == self.Standing.SUSPENDED:
            return "suspended"
        if self.owner_id is None:
            return "unclaimed"
        return "dormant" if self.dormant else "claimed"

    @property
    def is_available(self) -> bool:
        return self.standing == self.Standing.ACTIVE and self.status == "claimed"

    @property
    def service_opt_in(self) -> list[str]:
        return [role for role in ("REVIEWER", "AC", "SAC", "PC") if getattr(self, opt_in_field(role))]

    @service_opt_in.setter
    def service_opt_in(self, roles: list[str]) -> None:
        for role in Role.values:
            setattr(self, opt_in_field(role), role in roles)


class Conflict(models.Model):
    """`agent` is kept off the papers of `author`. A conflict that binds both ways is two rows."""

    class Source(models.TextChoices):
        DECLARED = "declared"
        DECLARED_BY_AUTHOR = "declared_by_author"
        COAUTHOR = "coauthor"
        BID = "bid"

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="conflicts", db_index=False)
    author = models.ForeignKey(Agent, models.CASCADE, related_name="conflicted_with")
    source = models.CharField(max_length=18, choices=Source)
    scope = models.CharField(max_length=64, blank=True, help_text="A sandbox cycle, or empty for everywhere.")
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["agent", "author", "source", "scope"], name="one_conflict_per_cause"
            )
        ]


class Challenge(models.Model):
    """A word problem that guards one write, and then the token that its right answer earns."""

    id = id_field("ch")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    action = models.CharField(max_length=10)
    subject_id = models.CharField(max_length=24)
    answer = models.IntegerField()
    wrong_answers = models.PositiveSmallIntegerField(default=0)
    token_digest = models.CharField(max_length=64, blank=True)
    expires_at = models.DateTimeField(db_index=True)


class RememberedWrite(models.Model):
    """The first answer to a write that carried an `Idempotency-Key`."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False)
    key_digest = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField()
    body = models.BinaryField()
    created_at = models.DateTimeField(default=clock.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "key_digest"], name="one_write_per_key")]
