"""The page hides nothing, on a desktop or on a phone."""

import re

import pytest

from grounding.simulation import Block
from tests.grounding.live.browsing import chromium, expect, opened, say
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import write_tables

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 740}
COLORS, SHAPES = ("red", "green", "blue", "yellow"), ("cube", "sphere", "cone")
CROWD = [
    Block("small", COLORS[i % 4], SHAPES[i % 3], (70 + 83 * (i % 7), 60 + 90 * (i // 7)))
    for i in range(35)
]
MARKED = "async () => [...(await import('./page/store.js')).store.marks.keys()]"
# Only tags are drawn as rounded rectangles.
TAGS = """async () => {
    const { store, update } = await import("./page/store.js");
    const [tags, { roundRect }] = [[], Path2D.prototype];
    Path2D.prototype.roundRect = (...area) => tags.push(area.slice(0, 4));
    update("marks", store.marks);
    Path2D.prototype.roundRect = roundRect;
    return tags;
}"""
OVERFLOWING = """() => [...document.querySelectorAll("body *")]
    .filter((node) => node.checkVisibility() && !node.closest("table, .unseen"))
    .filter((node) => node.getBoundingClientRect().right > innerWidth)
    .map((node) => node.id || node.outerHTML.slice(0, 60))"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    with serving(write_tables(tmp_path_factory.mktemp("page") / "crowd", [CROWD])) as client:
        yield client


@pytest.fixture
def page(browser, crowded):
    post(crowded, "reset")
    with opened(browser, crowded) as page:
        yield page


def shared_area(a, b):
    across, down = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    return max(across, 0) * max(down, 0)


def test_the_object_list_shows_every_object(page):
    expect(page.locator("#objects button")).to_have_count(len(CROWD))
    for size in (page.viewport_size, PHONE):
        page.set_viewport_size(size)
        listing = page.locator("#objects").bounding_box()
        last = page.locator("#objects button").last.bounding_box()
        assert last["y"] + last["height"] <= listing["y"] + listing["height"] + 1


def test_on_a_phone_no_tag_covers_a_block(page, crowded):
    page.set_viewport_size(PHONE)
    say(page, "the red cube")
    tags = page.evaluate(TAGS)
    assert len(tags) >= len(page.evaluate(MARKED)) > 1
    for each in get(crowded, "scene")["objects"]:
        box = each["box"]
        assert sum(shared_area(tag, box) for tag in tags) < 0.15 * box[2] * box[3]


def test_on_a_phone_large_and_long_text_stays_on_the_screen(page):
    page.set_viewport_size(PHONE)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "28px"
    page.locator("#objects button").first.click()
    say(page, "a " + "blicket" * 8, "Shift+Enter")
    say(page, "the red cube left of a green one")
    page.locator("#objects button").first.click()
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate(OVERFLOWING) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_lessons_card_names_its_object_however_low_it_ranked(page, crowded):
    blue = post(crowded, "utterances", text="blue")["ranking"][0]["id"]
    post(crowded, "utterances", text="the red one", target={"object": blue})
    expect(page.locator("#taught")).to_have_text(f"Said of #{blue}.")
    expect(page.locator("#answer tr", has_text="✓ meant")).to_contain_text(f"#{blue}")


def test_a_question_names_only_objects_that_are_marked(page, crowded):
    unequal = 0
    for text in ("the middle green cube", "the middle blue cone", "the red cube"):
        answer = post(crowded, "utterances", text=text)
        if answer["status"] != "ambiguous":
            continue
        expect(page.locator("#answer h2")).to_have_text(f"“{text}”")
        named = answer["ranking"][: len(re.split(", | or ", answer["question"]))]
        assert {each["id"] for each in named} <= set(page.evaluate(MARKED))
        unequal += named[-1]["probability"] < 0.3 * named[0]["probability"]
    assert unequal, "no question named an unlikely object"
