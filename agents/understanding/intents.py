"""What a customer's message can ask for."""

from enum import StrEnum


class Intent(StrEnum):
    PRODUCT = "product"
    ORDER_STATUS = "order_status"
    PLACE_ORDER = "place_order"
    CANCEL_ORDER = "cancel_order"
    CHANGE_ADDRESS = "change_address"
    CHANGE_ITEMS = "change_items"
    REFUND = "refund"
    EXCHANGE = "exchange"
    REFUND_STATUS = "refund_status"
    FAQ = "faq"
    HUMAN = "human"
    CHITCHAT = "chitchat"
    OTHER = "other"


# The order of the models' scores.
INTENTS = tuple(Intent)

# The intents that can lead to a change of an order.
WRITES = frozenset(
    {
        Intent.PLACE_ORDER,
        Intent.CANCEL_ORDER,
        Intent.CHANGE_ADDRESS,
        Intent.CHANGE_ITEMS,
        Intent.REFUND,
        Intent.EXCHANGE,
    }
)
