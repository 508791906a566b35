from django.db.models import Q, QuerySet

from tickets.models import Approval

WITH_CUSTOMER = (Approval.WaitingFor.CONSENT, Approval.WaitingFor.ANSWER)


def waiting_requests() -> QuerySet[Approval]:
    """Those that staff can act on come first: overdue ones, then risky ones, then the oldest."""
    return (
        Approval.objects.filter(status=Approval.Status.PENDING)
        .annotate(
            with_customer=Q(waiting_for__in=WITH_CUSTOMER),
            # An order on hold cannot ship. A missing date is no risk of this request's own.
            risky=Q(holds_order=True) | ~(Q(flags=[]) | Q(flags=[Approval.Flag.UNDATED])),
        )
        .order_by("with_customer", "-chased", "-risky", "created_at")
    )


def decided_requests() -> QuerySet[Approval]:
    return Approval.objects.filter(decided_at__isnull=False).order_by("-decided_at")
