"""The page, used as a person would use it."""

import re
from dataclasses import replace

import pytest

from grounding import Recording
from grounding.robot import RobotSettings
from grounding.simulation import render
from tests.fakes.controllers import FakeGrbl
from tests.fakes.ports import FakeScale
from tests.fakes.streams import MjpegServer
from tests.fakes.waiting import until
from tests.grounding.live.browsing import chromium, click, expect, on_screen, opened, say
from tests.grounding.live.scripted import order, take_orders
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import (
    LEFT,
    MIDDLE,
    RIGHT,
    TWINS,
    blicket_table,
    is_on,
    picks,
    write_tables,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def last_answer(client):
    return get(client, "conversation")["exchanges"][-1]


def id_at(client, point):
    return next(each["id"] for each in get(client, "scene")["objects"] if is_on(each, point))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_page_says_what_it_believes_asks_for_an_object_and_forgets(browser, tmp_path):
    blocks = [TWINS[0], replace(TWINS[1], color="red"), replace(TWINS[2], color="green")]
    with (
        serving(write_tables(tmp_path / "table", [blocks])) as client,
        opened(browser, client) as page,
    ):
        click(page, LEFT)
        say(page, "this is a blicket", "Shift+Enter")
        expect(page.locator("#beliefs")).to_contain_text(
            re.compile("blicket: p.* a (colour|shape)")
        )
        wanted = get(client, "beliefs")["words"][0]["ask_about"]
        press(page, f"Does “blicket” fit #{wanted}?")
        expect(page.locator(f"#objects [data-object='{wanted}']")).to_have_attribute(
            "aria-pressed", "true"
        )
        press(page, "Forget “blicket”")
        expect(page.locator("#beliefs")).to_be_hidden()
        page.click("#undo")
        expect(page.locator("#words [data-word=blicket] .badge")).to_contain_text("provisional")


def test_an_invented_word_is_taught_used_corrected_and_replayed(browser, blickets, tmp_path, cli):
    with serving(blickets, record=tmp_path) as client, opened(browser, client) as page:
        for number in range(8):
            click(page, blicket_table(number)[0].position)
            page.keyboard.type("this is a blicket")  # the click has left the focus in the text box
            page.keyboard.press("Shift+Enter")
            expect(page.locator("#lessons")).to_contain_text(f"{number + 1} lesson")
            with page.expect_response("**/api/step"):
                page.click("#next")
            shown = get(client, "frame")["index"]
            page.evaluate(
                """async (index) => {
                    const { store } = await import("./page/store.js");
                    while (store.frame.index < index) await new Promise(requestAnimationFrame);
                }""",
                shown,
            )
        word = page.locator("#words [data-word=blicket]")
        expect(word.locator(".badge")).to_have_text("✓ hsi")
        expect(word.locator("img")).to_be_visible()

        green, other, _ = (block.position for block in blicket_table(8))
        say(page, "the blicket")
        expect(page.locator("#answer .badge")).to_have_text(f"✓ Object #{id_at(client, green)}")
        expect(page.locator("#answer .evidence")).to_contain_text("hsi")

        say(page, "the emerald one")  # by which this speaker means the yellow one
        wrong = last_answer(client)
        assert is_on(wrong["ranking"][0], green)
        press(page, "Correct in the picture")
        click(page, other)
        expect(page.locator("#answer")).to_contain_text("✓ meant")
        say(page, "emerald")
        chances = [
            next(each["probability"] for each in answer["ranking"] if is_on(each, other))
            for answer in (wrong, last_answer(client))
        ]
        assert chances[0] < chances[1]
        press(page, "Undo")
        expect(page.locator("#notice")).to_contain_text("Undone: “the emerald one”")
        say(page, "the emerald one")
        answers = get(client, "conversation")["exchanges"]
    assert answers[-1]["ranking"] == wrong["ranking"]
    replayed = cli("replay", tmp_path, "--json").lines
    assert [each["ranking"] for each in replayed] == [each["ranking"] for each in answers]


def test_the_keyboard_alone_asks_narrows_inspects_and_teaches(browser, twins):
    with serving(twins) as client, opened(browser, client) as page:
        keys = page.keyboard
        keys.type("the red cube\n")
        expect(page.locator("#question")).to_be_visible()
        keys.type("the top one\n")
        expect(page.locator("#answer .badge")).to_have_text(f"✓ Object #{id_at(client, LEFT)}")
        expect(page.locator("#question")).to_be_hidden()

        keys.press("Escape")  # to the picture, whose pointer starts at 320, 240 and moves by 16
        for key in ["ArrowUp"] * 6 + ["Enter"]:
            keys.press(key)
        expect(page.locator("#description")).to_contain_text(f"#{id_at(client, MIDDLE)}: “")
        expect(page.locator("#measurements")).to_contain_text("area")

        markup = "<img src=x onerror=alert(1)> <b>dax</b>"
        keys.type(f"/{markup}")
        keys.press("Shift+Enter")
        expect(page.locator("#answer h2")).to_have_text(f"“{markup}”")
        assert last_answer(client)["target"] == id_at(client, MIDDLE)
        keys.press("Escape")
        keys.press("Alt+u")
        expect(page.locator("#answer")).to_contain_text("Undone")


def test_a_robot_is_set_up_armed_and_stopped_and_faults_are_shown(browser):
    settings = RobotSettings(
        limits={"x": (0, 400), "y": (0, 300)}, max_frame_age=30, reply_timeout=30
    )
    with (
        MjpegServer(render(TWINS).rgb, fps=5) as camera,
        FakeGrbl() as grbl,
        FakeScale(120) as scale,
        serving(camera.url, robot=grbl.port, robot_settings=settings, sensor=scale.port) as client,
        opened(browser, client) as page,
    ):
        expect(page.locator("#devices")).to_contain_text("weight 120")
        click(page, MIDDLE)
        expect(page.locator("#measurements")).to_contain_text("weight120")

        page.click("#tab-setup")
        press(page, "Drag in the picture")
        page.mouse.move(*on_screen(page, (20, 30)))
        page.mouse.down()
        page.mouse.move(*on_screen(page, (420, 430)))
        page.mouse.up()
        expect(page.locator("#objects button")).to_have_count(2)
        assert get(client, "scene")["workspace"] == pytest.approx([20, 30, 400, 400], abs=2)

        press(page, "Click points")
        for row, (x, y) in enumerate([(40, 40), (600, 40), (600, 440), (40, 440), (300, 300)]):
            click(page, (x, y))
            page.get_by_label("x in millimetres").nth(row).fill(str(x / 2))
            page.get_by_label("y in millimetres").nth(row).fill(str(y / 2))
        press(page, "Calibrate")
        expect(page.locator("#calibration-state")).to_contain_text("with an error of")

        say(page, "the blue one")
        expect(page.locator("#action")).to_contain_text("Dry run")
        assert not grbl.moves
        grbl.hold_moves = True
        press(page, "Arm")
        expect(page.locator("#devices")).to_contain_text("ARMED")
        say(page, "blue")
        ((destination, _),) = until(lambda: grbl.queued)
        assert destination == pytest.approx((160, 75, 0), abs=3)
        page.click("#stop")
        expect(page.locator("#action")).to_contain_text("Stopped")
        until(lambda: b"!" in grbl.received)
        # Until the tool is seen to stand at its origin again, an alarm would lose the position.
        until(lambda: b"$G\n??" in grbl.received.rpartition(b"\x18")[2])

        grbl.alarm(1)
        camera.unplug()
        scale.garbage = True
        for device in ("Robot", "Stream", "Sensor"):
            expect(page.locator("#faults")).to_contain_text(f"⚠ {device}: ")
        expect(page.locator("#old-picture")).to_be_visible()
        camera.resume()
        scale.garbage = grbl.hold_moves = False
        press(page, "Recover")
        for device in ("Robot", "Stream", "Sensor"):
            expect(page.locator("#faults")).not_to_contain_text(f"⚠ {device}: ")
        # A long gap in the stream loses the weights, and the page says so until the next weighing.
        shown = get(client, "frame")["index"]
        until(lambda: get(client, "frame")["index"] > shown)
        post(client, "readings", target={"point": MIDDLE})
        expect(page.locator("#faults")).to_be_empty()


def test_a_recording_is_stepped_through_and_mended(browser, twins, tmp_path):
    with Recording.create(tmp_path).writer() as writer:
        scene = writer.add_scene(twins / "0.png")
        writer.add_utterance(scene, "the bleu ball", speaker="p1")
        writer.add_utterance(scene, "the right cube", speaker="p1")
        writer.add_utterance(scene, "never mind", speaker="p2")
    with serving(tmp_path) as client, opened(browser, client) as page:
        expect(page.locator("#review-text")).to_have_value("the bleu ball")
        page.fill("#review-text", "the blue ball")
        page.click("#next")  # which saves it
        expect(page.locator("#review-text")).to_have_value("the right cube")
        assert picks(get(client, "review")["answer"], RIGHT)
        press(page, "Click in the target")
        click(page, RIGHT)
        expect(page.locator("#review-named")).to_contain_text(f"target #{id_at(client, RIGHT)}")
        page.click("#tab-study")
        page.select_option("#speakers", "p2")
        press(page, "Remove speaker")
        expect(page.locator("#step-count")).to_have_text("2")
    first, second = Recording.open(tmp_path).utterances
    assert first.text == "the blue ball"
    assert second.target.point == pytest.approx(RIGHT, abs=8)


def test_steps_are_listed_and_the_objects_and_destination_corrected_and_reviewed(
    browser, twins, tmp_path, monkeypatch
):
    take_orders(monkeypatch)
    shown = "import('./page/store.js').then(({store}) => [store.marks.size, store.arrows.length])"
    with serving(twins, record=tmp_path) as client, opened(browser, client) as page:
        say(page, order(["put", LEFT, MIDDLE], ["put", RIGHT, (320, 420)]))
        expect(page.locator("#steps li")).to_have_text(["Put #0 on #1", "Put #2 at (320, 420)"])
        assert page.evaluate(shown) == [2, 2]
        press(page, "Several objects")
        click(page, LEFT)
        click(page, MIDDLE)
        until(lambda: (last_answer(client).get("meant") or {}).get("objects") == ["2", "1"])
        press(page, "Destination")
        click(page, (100, 60))
        until(lambda: page.evaluate(shown) == [3, 3])
    (example,) = Recording.open(tmp_path).examples()
    assert (example.targets, example.destination) == ((2, 1), pytest.approx((100, 60), abs=2))

    with serving(tmp_path) as client, opened(browser, client) as page:
        expect(page.locator("#review-named")).to_contain_text("targets #2, #1")
        press(page, "Several targets")
        click(page, MIDDLE)
        expect(page.locator("#review-named")).to_contain_text("target #2,")
        press(page, "Destination")
        click(page, LEFT)
        expect(page.locator("#review-named")).to_contain_text("destination (130, 250)")
