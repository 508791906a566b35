"""The reasons that a request can give by code. Anything else in its `reason` is someone's own words."""

from django.utils.translation import gettext_lazy as _

REASONS = {
    "damaged": _("Damaged or faulty"),
    "wrong_item": _("Wrong item"),
    "missing": _("Missing or not received"),
    "does_not_fit": _("Does not fit"),
    "not_as_described": _("Not as described"),
    "late": _("Too late"),
    "mistake": _("Ordered by mistake"),
    "changed_mind": _("Changed their mind"),
}
