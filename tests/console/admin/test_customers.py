import pytest
from django.urls import reverse


@pytest.mark.parametrize(("role", "email"), [("supervisor", "alice@example.com"), ("owner", "new@example.com")])
def test_only_the_owner_can_move_a_customers_orders_to_another_email(client, shop, role, email):
    client.force_login(getattr(shop, role))
    client.post(reverse("admin:shop_customer_change", args=[shop.alice.pk]), {"email": "new@example.com", "name": "Al"})
    shop.alice.refresh_from_db()
    assert (shop.alice.email, shop.alice.name) == (email, "Al")
