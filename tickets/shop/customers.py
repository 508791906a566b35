from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from tickets.shop.errors import Refusal
from tickets.shop.models import Customer


def tidy_email(typed: str) -> str:
    email = typed.strip().lower()
    try:
        validate_email(email if len(email) <= 254 else "")
    except ValidationError:
        raise Refusal(_("“%(email)s” is not an email address.") % {"email": typed[:100]}) from None
    return email


def customer_for(email: str) -> Customer:
    """The customer with an address that has been vouched for. Someone who has bought nothing yet is one too."""
    return Customer.objects.get_or_create(email=tidy_email(email))[0]
