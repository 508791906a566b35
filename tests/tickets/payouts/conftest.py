from tests.support.stripe_shop import payment, stripe  # noqa: F401
