"""Stripe's minor units, which are not always ISO's: https://docs.stripe.com/currencies"""

from decimal import Decimal
from math import ceil

from tickets.shop.money import exponent, to_major
from tickets.shop.routes.base import Declined

# All others have two decimals. So do ISK and UGX, which have none in ISO 4217.
EXPONENTS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"), 0),
    **dict.fromkeys(("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "JOD", "KWD", "OMR", "TND"), 3),
}


def to_stripe(amount: int, currency: str) -> int:
    major = to_major(amount, currency)
    units = major.scaleb(EXPONENTS.get(currency, 2))
    if units != int(units):
        raise Declined(f"{major} {currency} is finer than Stripe's smallest unit.")
    return int(units)


def from_stripe(units: int, currency: str) -> int:
    """Rounds up, so that an old refund of a fraction of a króna is never counted as less than it was."""
    return ceil(Decimal(units).scaleb(exponent(currency) - EXPONENTS.get(currency, 2)))
