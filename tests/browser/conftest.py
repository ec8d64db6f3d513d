import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import CHROMIUM, Server, WatchedServer, new_page


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """Shared by the tests. One that kills its server makes a `Server` of its own."""
    running = Server(tmp_path_factory.mktemp("home")).start()
    yield running
    running.kill()


@pytest.fixture
def served(browser, tmp_path, pytestconfig):
    running = WatchedServer(tmp_path, PYTHONPATH=str(pytestconfig.rootpath)).start()
    yield running
    running.kill()
    assert "Traceback" not in running.log.read_text(encoding="utf-8")


@pytest.fixture
def page(browser, server):
    """The owner in a new browser, with no page loaded yet. A surprise in the server's log fails."""
    logged = len(server.log.read_bytes())
    visitor = new_page(browser, owner_of=server)
    yield visitor
    visitor.context.close()
    assert "Traceback" not in server.log.read_bytes()[logged:].decode(errors="replace")
