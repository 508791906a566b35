from django.db import models
from django.utils import timezone


class Lane(models.TextChoices):
    """Each lane has its own pool of workers, so that waiting on a model or a service delays nothing else."""

    QUICK = "quick"
    SLOW = "slow"


class Job(models.Model):
    """Work still to do. The broker only says "look at this row", so losing it loses nothing."""

    task = models.CharField(max_length=40)
    subject = models.BigIntegerField()
    lane = models.CharField(max_length=10, choices=Lane)
    # Changes whenever the work is asked for again, which tells a running worker that it has not seen everything.
    call = models.BigIntegerField()
    lease = models.BigIntegerField(null=True)
    leased_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    # How many tries in a row have ended with their worker gone, and the kind of the latest failure.
    crashes = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # When the sweeper wakes a worker for it, if it is still here.
    due_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "subject"], name="one_job_per_subject")]

    def __str__(self) -> str:
        return f"{self.task} {self.subject}"


class Pulse(models.Model):
    """When a worker of a lane was last known to be running."""

    lane = models.CharField(max_length=10, choices=Lane, primary_key=True)
    seen_at = models.DateTimeField()
    # As that worker sees them, which can differ from what the web process would.
    encoder_problem = models.TextField(blank=True)
    model = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.lane
