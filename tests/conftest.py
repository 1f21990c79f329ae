import shutil

import pytest
from hypothesis import HealthCheck, settings
from support import Author, Learner

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
# For a long hunt: pytest --hypothesis-profile=fuzz
settings.register_profile(
    "fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=20_000
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _clean_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("CI", raising=False)
        patch.delenv("SOURCE_DATE_EPOCH", raising=False)
        yield


@pytest.fixture
def author(tmp_path, monkeypatch, capsys):
    """Someone at work in an empty folder."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Author(folder, capsys)


@pytest.fixture
def learner(tmp_path):
    someone = Learner(tmp_path / "anki")
    yield someone
    someone.collection.close()


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    if path is None:
        pytest.skip("no Chromium on PATH, so nothing is tried in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=path, args=quiet)
        yield browser
        browser.close()
