"""The services by which refunds are paid. The `manual` route has none."""

from tickets.shop.models import Order
from tickets.shop.routes.base import Route
from tickets.shop.routes.sandbox import Sandbox
from tickets.shop.routes.stripe import Stripe

ROUTES: dict[str, Route] = {Order.Route.SANDBOX: Sandbox(), Order.Route.STRIPE: Stripe()}
