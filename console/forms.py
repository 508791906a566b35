"""Amounts in forms: typed as people write money, kept in minor units."""

from decimal import Decimal
from typing import Any

from django import forms

from tickets.shop.errors import Refusal
from tickets.shop.money import to_major, to_minor


def minor_units(amount: Decimal, currency: str) -> int:
    try:
        return to_minor(amount, currency)
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from refusal


class MoneyField(forms.DecimalField):
    def __init__(self, currency: str, **kwargs: Any) -> None:
        super().__init__(**{"min_value": 0} | kwargs)
        self.currency = currency

    def prepare_value(self, value: Any) -> Any:
        return to_major(value, self.currency) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        return None if amount is None else minor_units(amount, self.currency)
