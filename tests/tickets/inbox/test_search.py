import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.inbox import make_ticket
from tickets.inbox.notes import write_note
from tickets.inbox.search import search_conversations
from tickets.models import Conversation, Message
from tickets.shop.errors import Refusal
from tickets.shop.models import Customer


def found(query):
    return [match.conversation_id for match in search_conversations(query)]


@pytest.mark.parametrize(
    ("said", "query", "matches"),
    [
        ("My parcels were not DELIVERED", "deliver parcel", True),
        ("My parcels were not delivered", "not", True),
        ("My parcels were not delivered", "parcel lamp", False),
        ("it doesn’t fit", "doesn't", True),
        ("我想申请退款，台灯坏了", "退款", True),
        ("我想申请退款，台灯坏了", "灯", True),
        ("我想申请退款，台灯坏了", "台灯 退款", True),
        ("我想申请退款，台灯坏了", "款退", False),
        ("退货之后多久到款", "退款", False),
        ("我的iPhone壳，单号SF123456。", "iphone壳 sf123456", True),
        ("see https://shop.example/track/AB-99 or mail jo@post.example", "ab-99 jo@post.example", True),
        ("broken😡again", "broken", True),
    ],
)
def test_words_are_found_in_both_languages(shop, said, query, matches):
    ticket = make_ticket(None, said)
    assert found(query) == ([ticket.pk] if matches else [])


def test_conversations_are_found_by_note_customer_order_and_number(shop):
    alices, bobs = make_ticket(shop.alice), make_ticket(shop.bob)
    write_note(alices.pk, shop.agent, "Courier says 地址不详")
    assert found("地址") == found("courier") == found("alice@example.com") == [alices.pk]
    assert found("bob") == found("2001") == found("#2001") == [bobs.pk]
    assert found(f"#{bobs.pk}")[0] == bobs.pk
    assert found("asked") == []  # The ticket's history is not text that anyone wrote.


def test_index_follows_changed_and_deleted_rows(shop):
    ticket = make_ticket(shop.bob, "secret 秘密")
    write_note(ticket.pk, shop.agent, "hidden 隐藏")
    Message.objects.filter(seq=1).update(text="erased 已删除")
    Customer.objects.filter(pk=shop.bob.pk).update(name="Robert", email="r@example.com")
    assert found("secret") == found("秘密") == found("bob") == []
    assert found("删除") == found("robert") == [ticket.pk]

    Conversation.objects.all().delete()
    assert found("删除") == found("hidden") == []
    if connection.vendor == "sqlite":  # Elsewhere the words are a column of the row.
        with connection.cursor() as cursor:
            for index in ("tickets_message_words", "tickets_note_words"):
                cursor.execute(f"CREATE VIRTUAL TABLE left_in_{index} USING fts5vocab({index}, row)")
                assert cursor.execute(f"SELECT term FROM left_in_{index}").fetchall() == []


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text(max_size=12)
    | st.lists(st.sampled_from([*"\"'*():&|!^-\\%\0²", "OR ", "NEAR", "9" * 25]), max_size=6).map("".join)
)
def test_no_query_is_read_as_syntax(db, query):
    assert found(query) == []


@pytest.mark.parametrize("query", ["x" * 201, "a " * 13])
def test_oversized_search_is_refused(db, query):
    with pytest.raises(Refusal, match="at most"):
        found(query)
