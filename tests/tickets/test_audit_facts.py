import pytest
from django.utils import translation

from tickets.models import AuditEntry


@pytest.mark.parametrize(
    ("facts", "english", "chinese"),
    [
        ({"kind": "refund", "restocked": False}, "Back in stock: No", "已放回库存: 否"),
        ({"changes": {"route": ["manual", "stripe"]}}, "Refund route: Paid by staff → Stripe", "Stripe"),
        ({"setting": "staff", "role": "agent → owner"}, "Team; Role: Agent → Owner", "客服 → 店主"),
        ({"setting": "staff", "change": "invited"}, "Team; Event: Invited", "已邀请"),
        (
            {"setting": "Limit 3", "changes": {"amount": ["", "5 USD"]}},
            "Approval limit 3; May approve up to: — → 5 USD",
            "审批额度 3",
        ),
        ({"task": "release"}, "Task: Release the hold", "任务"),
        ({"orders_new": 12}, "New orders: 12", "新增订单: 12"),
    ],
)
def test_facts_are_worded_in_the_readers_language(facts, english, chinese):
    assert AuditEntry(facts=facts).details == english
    with translation.override("zh-hans"):
        assert chinese in AuditEntry(facts=facts).details


def test_a_fact_with_no_wording_is_still_shown():
    assert AuditEntry(facts={"setting": "gone", "old_name": 1}).details == "gone; Old_name: 1"
