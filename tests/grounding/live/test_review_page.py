"""Mending a recording, in a real browser."""

import pytest

from grounding import Recording
from tests.fakes.waiting import until
from tests.grounding.live.browsing import chromium, click, expect, opened
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import RIGHT, at, is_on

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def recording(twins, blickets, tmp_path):
    with Recording.create(tmp_path).writer() as writer:
        scene = writer.add_scene(twins / "0.png")
        request = writer.add_utterance(scene, "the red cube", target=at(RIGHT))
        writer.add_utterance(scene, "the top one", reply_to=request.id)
        writer.add_utterance(writer.add_scene(blickets / "0.png"), "the green one", withdrawn=True)
    return tmp_path


@pytest.fixture
def reviewing(browser, recording):
    with serving(recording) as client, opened(browser, client) as page:
        expect(page.locator("#review-text")).to_have_value("the red cube")
        yield page, client


def test_a_target_with_no_outline_is_stored_as_one_that_perception_missed(reviewing, recording):
    page, _ = reviewing
    page.click("#review-target")
    click(page, (300, 400))
    expect(page.locator("#review-named")).to_contain_text("on no object that was perceived")
    stored = Recording.open(recording)
    target = stored.utterances[0].target
    assert target.point == pytest.approx((300, 400), abs=2)
    assert target.index_in(stored.perceive("s1")) is None


def test_marks_and_swatches_follow_their_objects(reviewing):
    page, client = reviewing
    post(client, "setup", workspace=[400, 200, 240, 280])
    (thing,) = get(client, "scene")["objects"]
    assert is_on(thing, RIGHT)
    expect(page.locator("#objects button")).to_have_count(1)
    expect(page.locator("#review-named")).to_contain_text(f"target #{thing['id']},")
    marked = page.evaluate("async () => [...(await import('./page/store.js')).store.marks.keys()]")
    assert marked == [thing["id"]]

    post(client, "setup", workspace=None)
    post(client, "step", by=2)
    expect(page.locator("#answer h2")).to_have_text("“the green one”")
    swatch = page.locator("#answer .ranking .swatch").first.evaluate("(it) => it.style.background")
    red, green, blue = map(int, swatch.removeprefix("rgb(").removesuffix(")").split(","))
    assert green > max(red, blue)


def test_n_after_enter_is_the_next_step_and_not_a_letter(reviewing, recording):
    page, _ = reviewing
    page.fill("#review-text", "the red cube please")
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    page.click("#next")
    expect(page.locator("#step-number")).to_have_value("3")
    texts = [said.text for said in Recording.open(recording).utterances]
    assert texts == ["the red cube please", "the top one", "the green one"]


def test_teaching_says_that_it_is_not_stored(reviewing):
    page, _ = reviewing
    expect(page.locator("#devices")).to_contain_text("lessons are not")
    expect(page.locator("#devices")).not_to_contain_text("✓ Recording")
    click(page, RIGHT)
    page.fill("#text", "this is a dax")
    page.press("#text", "Shift+Enter")
    expect(page.locator("#answer")).to_contain_text("not stored")
    expect(page.locator("#answer")).not_to_contain_text("✓ Taught")


def test_replies_and_withdrawals_are_shown_and_mistakes_are_mended(reviewing, recording):
    page, _ = reviewing
    page.click("#next")
    expect(page.locator("#review-narrows")).to_have_text("In reply to “the red cube”:")
    expect(page.locator("#review-withdrawn")).to_be_hidden()
    page.fill("#review-speaker", "p7")
    page.fill("#review-condition", "dim")
    page.click("#next")
    expect(page.locator("#review-withdrawn")).to_be_visible()
    expect(page.locator("#review-speaker")).to_have_value("")
    page.click("#review-delete")
    expect(page.locator("#review-text")).to_have_value("")
    until(lambda: len(Recording.open(recording).utterances) == 2)
    reply = Recording.open(recording).utterances[1]
    assert (reply.text, reply.speaker, reply.condition) == ("the top one", "p7", "dim")
