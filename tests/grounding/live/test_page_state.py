"""The page shows what the session holds, and what is typed is only ever text."""

import re
import threading
from contextlib import ExitStack, contextmanager

import pytest

from grounding import Lexicon, Recording
from grounding.live import Options, open_session
from grounding.live.web import Server, listen, make_app
from tests.fakes.waiting import until
from tests.grounding.live.browsing import chromium, click, expect, opened, say
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import MIDDLE, TWINS, at, blicket_table, write_tables

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def restarted(client, source, **options):
    """A new session at the address of one that has ended."""
    with (
        listen("127.0.0.1", client.base_url.port) as socket,
        open_session(str(source), Options(**options)) as session,
    ):
        server = Server(make_app(session), socket, session.rig.stop)
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()


def lessons(client):
    return get(client, "state")["lessons"]


def test_speaker_and_condition_outlast_a_restart_under_the_open_page(browser, twins, tmp_path):
    with ExitStack() as first:
        client = first.enter_context(serving(twins, record=tmp_path))
        with opened(browser, client) as page:
            page.click("#tab-study")
            page.fill("#speaker", "p1")
            page.fill("#condition", "dim")
            page.press("#condition", "Tab")
            until(lambda: get(client, "state")["condition"] == "dim")
            first.close()
            with restarted(client, twins, record=tmp_path):
                say(page, "the blue one")
                expect(page.locator("#speaker")).to_have_value("p1")
                expect(page.locator("#condition")).to_have_value("dim")
    (said,) = Recording.open(tmp_path).utterances
    assert (said.speaker, said.condition) == ("p1", "dim")


def test_a_restart_with_another_source_leaves_nothing_of_the_last(browser, twins, tmp_path):
    other = write_tables(tmp_path / "other", [TWINS[:1]])
    with ExitStack() as first:
        client = first.enter_context(serving(twins, speaker="p1"))
        with opened(browser, client) as page:
            say(page, "the red cube")
            first.close()
            with restarted(client, other):
                expect(page.locator("#objects button")).to_have_count(1)
                expect(page.locator("#question")).to_be_hidden()
                expect(page.locator("#answer .guide")).to_be_visible()
                expect(page.locator("#speaker")).to_have_value("")


def test_what_is_typed_after_any_click_goes_in_the_box(browser, twins, tmp_path):
    with serving(twins, out=tmp_path) as client, opened(browser, client) as page:
        for word in ("dax", "wug", "blicket"):
            post(client, "utterances", text=f"a {word}", target=at(MIDDLE))
        for control in ("#undo", "#ask", "#save-lexicon", "#picture", "#tab-keys", "h1"):
            page.click(control)
            page.keyboard.type(" the blue one, untouched")
            expect(page.locator("#text")).to_have_value(" the blue one, untouched")
            page.fill("#text", "")
        page.keyboard.press("Escape")
        page.keyboard.type("undo cup now")
        expect(page.locator("#text")).to_have_value("undo cup now")
        expect(page.locator("#lessons")).to_contain_text("2 lessons")
        assert lessons(client) == 2
    assert len(list(tmp_path.glob("lexicon-*.json"))) == 1


def test_one_undo_takes_back_a_double_click_and_redo_restores_it(browser, twins):
    with serving(twins) as client, opened(browser, client) as page:
        say(page, "the red cube")
        page.locator("#answer .ranking button").nth(1).dblclick()
        expect(page.locator("#answer")).to_contain_text("✓ Taught")
        expect(page.locator("#redo")).to_be_disabled()
        for undo, redo in (
            (lambda: page.click("#undo"), lambda: page.click("#redo")),
            (lambda: page.keyboard.press("Alt+u"), lambda: page.keyboard.press("Alt+r")),
        ):
            undo()
            expect(page.locator("#answer")).to_contain_text("Undone")
            assert lessons(client) == 0
            redo()
            expect(page.locator("#answer")).to_contain_text("✓ Taught")
            assert lessons(client) == 1


def test_a_reload_keeps_an_open_question_and_revives_no_closed_one(browser, tmp_path):
    tables = write_tables(tmp_path / "tables", [TWINS, blicket_table(0)])
    with serving(tables) as client, opened(browser, client) as page:
        question, history = page.locator("#question"), page.locator("#history li")
        say(page, "the red cube")
        page.reload()
        expect(question).to_be_visible()
        page.click("#drop-question")
        expect(question).to_be_hidden()
        page.reload()
        expect(page.locator("#answer h2")).to_have_text("“the red cube”")
        expect(question).to_be_hidden()

        say(page, "the red one")
        expect(question).to_be_visible()
        page.click("#next")
        expect(history).to_have_count(2)
        page.reload()
        expect(history).to_have_count(2)
        expect(question).to_be_hidden()
        expect(page.locator("#answer button")).to_have_count(0)


def test_n_after_saving_a_recorded_text_goes_to_the_next_step(browser, twins, tmp_path):
    with Recording.create(tmp_path).writer() as writer:
        scene = writer.add_scene(twins / "0.png")
        for text in ("the ball", "the left cube", "the right cube"):
            writer.add_utterance(scene, text)
    with serving(tmp_path) as client, opened(browser, client) as page:
        box = page.locator("#review-text")
        expect(box).to_have_value("the ball")
        box.fill("the ball please")
        box.press("Enter")
        page.keyboard.press("n")
        expect(box).to_have_value("the left cube")
        page.click("#next")
        expect(box).to_have_value("the right cube")
    texts = [said.text for said in Recording.open(tmp_path).utterances]
    assert texts == ["the ball please", "the left cube", "the right cube"]


def test_removing_a_speaker_says_what_stays(browser, twins, tmp_path):
    folder, saved = tmp_path / "session", tmp_path / "lexicon-1.json"
    with serving(twins, record=folder, speaker="p1", out=tmp_path) as client:
        post(client, "utterances", text="a blicket", target=at(MIDDLE))
        post(client, "save", what="lexicon")
    with (
        serving(twins, record=folder, lexicon=Lexicon.load(saved)) as client,
        opened(browser, client) as page,
    ):
        page.click("#tab-study")
        page.select_option("#speakers", "p1")
        page.click("#forget")
        expect(page.locator("#stays")).to_contain_text(re.compile("“p1”.*lexicon.*blicket"))


def test_find_a_word_finds_built_in_and_saved_words_and_says_if_none(browser, twins, tmp_path):
    with serving(twins, out=tmp_path) as client:
        post(client, "utterances", text="a blicket", target=at(MIDDLE))
        lexicon = Lexicon.load(post(client, "save", what="lexicon")["path"])
    with serving(twins, lexicon=lexicon) as client, opened(browser, client) as page:
        expect(page.locator("#lexicon [data-word=blicket]")).to_have_count(1)
        for word in ("blue", "blicket"):
            page.fill("#word-filter", word.title())
            expect(page.locator(f"#lexicon [data-word={word}]")).to_be_visible()
        page.fill("#word-filter", "zzz")
        expect(page.locator("#unlisted-words")).to_have_text("No word has “zzz” in it.")


def test_a_lesson_in_a_review_is_shown_as_not_stored(browser, twins, tmp_path):
    with Recording.create(tmp_path).writer() as writer:
        writer.add_utterance(writer.add_scene(twins / "0.png"), "the ball")
    with serving(tmp_path) as client, opened(browser, client) as page:
        click(page, MIDDLE)
        page.keyboard.type("a blicket")
        page.keyboard.press("Shift+Enter")
        expect(page.locator("#answer")).to_contain_text("Learned for this session, and not stored")
        expect(page.locator("#answer")).not_to_contain_text("Taught")


def test_an_utterance_sent_again_after_a_lost_answer_is_stored_once(browser, twins, tmp_path):
    def lose_answer(route):
        route.fetch()
        route.abort()

    with serving(twins, record=tmp_path) as client, opened(browser, client) as page:
        page.route("**/api/utterances", lose_answer, times=1)
        page.keyboard.type("the blue one\n")
        expect(page.locator("#notice")).to_contain_text("does not answer")
        say(page, "the blue one")
        assert len(Recording.open(tmp_path).utterances) == 1
        say(page, "the blue one")
    assert len(Recording.open(tmp_path).utterances) == 2
