"""The page in real Chromium."""

import shutil
from contextlib import contextmanager

import pytest

from tests.grounding.live.serving import PATIENCE

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=PATIENCE * 500)


@contextmanager
def chromium(*flags):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=flags)


@contextmanager
def opened(browser, client):
    """The session's page. It must raise no error, and ask no other server for anything."""
    address, errors, requested = str(client.base_url), [], set()
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 500)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requested.add(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        expect(page.locator("#objects button").first).to_be_visible()
        yield page
    assert not errors
    assert all(url.startswith(address) for url in requested)


def on_screen(page, point):
    """Where a pixel of a 640×480 frame is shown."""
    box = page.locator("#picture").bounding_box()
    return box["x"] + point[0] * box["width"] / 640, box["y"] + point[1] * box["height"] / 480


def click(page, point):
    page.mouse.click(*on_screen(page, point))


def say(page, text, key="Enter"):
    page.fill("#text", text)
    page.press("#text", key)
    expect(page.locator("#text")).to_have_value("")
    expect(page.locator("#answer h2")).to_have_text(f"“{text}”")
