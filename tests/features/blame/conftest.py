import pytest

from tests.features.blame.workshop import Workshop


@pytest.fixture
def shop(grove, tmp_path):
    return Workshop(grove, tmp_path)
