import pytest

from tests.proofs.tools import shop_in


@pytest.fixture
def shop(brain, tmp_path):
    return shop_in(tmp_path, brain)
