import pytest

from tests.support.imports import Files


@pytest.fixture
def files(db, tmp_path):
    return Files(tmp_path)
