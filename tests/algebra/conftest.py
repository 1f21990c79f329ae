import pytest

from rectoverso.algebra import judge


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """No verdict in these tests may depend on the speed of the machine."""
    monkeypatch.setattr(judge, "SECONDS_PER_STAGE", 60)
    monkeypatch.setattr(judge, "SECONDS_PER_CARD", 120)
