"""The robot's buttons, the calibration's form and the scale, in a real browser."""

import pytest

from grounding.simulation import render
from sensors.devices import Timing
from tests.fakes.ports import FakeScale
from tests.fakes.streams import MjpegServer
from tests.fakes.waiting import until
from tests.grounding.live.browsing import chromium, click, expect, opened
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, TWINS, at
from tests.grounding.live.test_device_faults import CALIBRATION, arm, ask, robot_session
from tests.grounding.live.test_setting_up import PIXELS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_a_second_click_on_disarm_does_not_arm(browser, twins):
    with robot_session(twins) as (client, _), opened(browser, client) as page:
        page.click("#arm")
        expect(page.locator("#faults")).to_contain_text("no table calibration")
        box = page.locator("#disarm").bounding_box()
        for _ in range(2):
            with page.expect_request("**/api/robot") as sent:
                page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            assert sent.value.post_data_json == {"command": "disarm"}
            expect(page.locator("#devices")).to_contain_text("dry run")
        assert not get(client, "state")["robot"]["armed"]


@pytest.mark.parametrize(("homes", "button"), [(False, "#confirm-origin"), (True, "#home")])
def test_a_lost_position_is_shown_until_the_origin_is_restored(browser, twins, homes, button):
    with robot_session(twins, home=homes) as (client, board), opened(browser, client) as page:
        board.homing = homes
        post(client, "calibration", **CALIBRATION)
        post(client, "robot", command="confirm_origin")
        arm(client)
        expect(page.locator("#devices")).to_contain_text("Position known")
        assert page.locator("#home").is_visible() == homes
        ask(client)
        until(lambda: get(client, "state")["robot"]["last"]["outcome"] == "done")
        board.reset()
        expect(page.locator("#devices")).to_contain_text("Position lost")
        expect(page.locator("#faults")).to_contain_text("confirm the origin")
        page.click(button)
        expect(page.locator("#devices")).to_contain_text("Position known")


def test_clicked_points_outlast_a_reload_and_a_mistyped_one_is_named(browser, twins):
    with serving(twins) as client, opened(browser, client) as page:
        xs, ys = (page.get_by_label(f"{axis} in millimetres") for axis in "xy")
        page.click("#tab-setup")
        page.click("#add-points")
        for row, (x, y) in enumerate(PIXELS):
            click(page, (x, y))
            xs.nth(row).fill(str(x // 2))
            ys.nth(row).fill(str(y // 2))
        until(lambda: get(client, "state")["calibration"]["points"][-1]["mm"] == [100, 60])
        page.reload()
        page.click("#tab-setup")
        expect(ys.nth(5)).to_have_value("60")
        page.click("#calibrate")
        expect(page.locator("#calibration-state")).to_contain_text("✓ Calibrated")
        good = get(client, "state")["setup"]
        xs.nth(1).fill("3000")
        page.click("#calibrate")
        expect(page.locator("#calibration-warning")).to_contain_text("Check point 2,")
        assert get(client, "state")["setup"] == good


def test_weights_that_go_with_a_cut_stream_are_said_to_and_weighing_goes_on(browser):
    with (
        MjpegServer(render(TWINS).rgb, fps=4) as camera,
        FakeScale(120) as scale,
        serving(camera.url, sensor=scale.port, timing=Timing(retry=0.05)) as client,
        opened(browser, client) as page,
    ):
        expect(page.locator("#devices")).to_contain_text("weight 120")
        held = post(client, "readings", target=at(MIDDLE), hold=True)["id"]
        camera.unplug()
        page.wait_for_timeout(4500)  # longer than the tracker waits
        camera.resume()
        expect(page.locator("#lost-readings")).to_contain_text(f"readings of #{held} are gone")
        expect(page.locator(f"#objects [data-object='{held}']")).to_have_count(0)
        click(page, LEFT)
        expect(page.locator("#measurements")).to_contain_text("weight120")
