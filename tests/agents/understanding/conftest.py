import pytest

from agents.understanding.encoder import encoder_problem, get_encoder


@pytest.fixture(scope="session")
def encoder():
    return get_encoder() or pytest.skip(f"No encoder: {encoder_problem()}")
