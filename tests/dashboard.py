"""A real server and a real browser."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests
from helpers import COMMAND, free_port, wait_until
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)
LANDMARKS = {
    "": ".av-accuracy",
    "lab": "text=The working",
    "insights": "text=Errors per game",
    "train": "text=to play.",
    "guide": "text=Try your own formula",
}


@contextmanager
def serving(*options, command=(*COMMAND, "serve", "--no-browser", "--port"), env=None, cwd=None):
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    def is_up():
        assert process.poll() is None, Path(log.name).read_text()
        with suppress(requests.ConnectionError):
            return requests.get(f"{url}/_stcore/health").ok

    with tempfile.NamedTemporaryFile() as log:
        environment = os.environ | (env or {})
        process = subprocess.Popen(
            [*command, str(port), *options], stdout=log, stderr=log, env=environment, cwd=cwd
        )
        process.url = url
        try:
            wait_until(is_up, 60)
            yield process
        finally:
            process.terminate()
            process.wait(20)
        assert "Traceback" not in (text := Path(log.name).read_text()), text


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def server(tmp_path_factory, _running_sites, stockfish):
    with serving(
        env=_running_sites.environment(tmp_path_factory.mktemp("home"), stockfish)
    ) as process:
        yield process.url


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. No page may throw, or ask another host for anything."""
    contexts, faults = [], []

    def open_page(url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(30_000)
        own = ("blob:", "data:", "/".join(url.split("/")[:3]))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def paste(page, text):
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(text)
    box.press("Enter")


def upload(page, files):
    payloads = [
        {
            "name": name,
            "mimeType": "text/plain",
            "buffer": content if isinstance(content, bytes) else content.encode(),
        }
        for name, content in files.items()
    ]
    page.locator("input[type=file]").first.set_input_files(payloads)


def button(page, name):
    return (
        page.get_by_role("button", name=re.compile(rf"\b{re.escape(name)}"))
        .locator("visible=true")
        .first
    )


def go_to(page, name):
    page.get_by_role("link", name=name).locator("visible=true").first.click()


def expect_node(page, node):
    expect(page.locator(".av")).to_have_attribute("data-node", str(node))


def square(page, name):
    return page.locator(f"[data-square={name}]")


def click_row(page, row, column_offset=35):
    """Tables are drawn on a canvas, with rows of one height."""
    table = page.get_by_test_id("stDataFrame").locator("visible=true").first
    expect(table.locator("canvas").first).to_be_visible()
    position = {"x": column_offset, "y": 33 * (row + 1) + 17}
    table.hover(position=position)
    page.wait_for_timeout(500)
    table.click(position=position, delay=50)


def download(page, name):
    with page.expect_download() as waiting:
        button(page, name).click()
    return Path(waiting.value.path()).read_text(encoding="utf-8")
