from decimal import Decimal

import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from tickets.shop.errors import Refusal
from tickets.shop.money import allocate, format_money, to_minor


@pytest.mark.parametrize(
    ("currency", "written", "minor", "shown"),
    [
        ("USD", "1234.50", 123450, "$1,234.50"),
        ("JPY", "1500", 1500, "¥1,500"),
        ("KWD", "1.235", 1235, "KWD1.235"),
        ("ISK", "4990", 4990, "ISK4,990"),
        ("IQD", "2.5", 2500, "IQD2.5"),
        ("HUF", "990.50", 99050, "HUF990.5"),
    ],
)
def test_each_currency_has_its_own_minor_unit(currency, written, minor, shown):
    assert to_minor(Decimal(written), currency) == minor
    assert format_money(minor, currency).replace("\xa0", "").startswith(shown)


def test_money_is_written_the_readers_way():
    with translation.override("zh-hans"):
        assert (format_money(1250, "USD"), format_money(1250, "CNY")) == ("US$12.50", "¥12.50")


@pytest.mark.parametrize(
    ("written", "currency"), [("0.5", "JPY"), ("1.001", "USD"), ("NaN", "USD"), ("1e999999", "USD")]
)
def test_an_amount_is_never_rounded_into_shape(written, currency):
    with pytest.raises(Refusal, match="not a valid amount"):
        to_minor(Decimal(written), currency)


@given(st.integers(0, 10**9), st.lists(st.integers(0, 10**6), min_size=1, max_size=8))
def test_shares_add_up_and_stay_in_proportion(amount, weights):
    parts = allocate(amount, weights)
    assert sum(parts) == amount
    assert min(parts) >= 0
    if any(weights):
        assert all(abs(part - amount * weight / sum(weights)) < 2 for part, weight in zip(parts, weights, strict=True))
