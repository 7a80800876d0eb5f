import pytest

from grounding import Lexicon
from tests.grounding.drawn import flat_picture, table

ROW = table(
    *(
        (p, 80 + 80 * i, 240)
        for i, p in enumerate(["green", "red", "green", "blue", "green", "yellow", "green"])
    )
)
TWINS = table(
    ("red", 120, 240),
    ("blue", 240, 240),
    ("red", 360, 240),
    ("green", 360, 110),
    ("yellow", 540, 400),
)
NESTED = table(
    ("red", 100, 100),
    ("blue", 220, 100),
    ("green", 220, 220),
    ("red", 400, 380),
    ("blue", 520, 380),
)
SIZES = table(("red", 100, 240, 30), ("blue", 300, 240, 55), ("green", 500, 240, 90))
SHADES = table(("blue", 100, 240), ("navy", 300, 240), ("red", 500, 240))
DEPTHS = table(("red", 320, 80), ("red", 320, 240), ("red", 320, 400))
CLUSTER = table(
    ("red", 60, 400), ("red", 400, 100), ("red", 460, 100), ("red", 520, 100), ("red", 250, 300)
)
SLANT = table(("red", 100, 60), ("red", 110, 170), ("red", 560, 420), ("red", 450, 330))
GRID = table(*(("red", x, y) for y in (100, 240, 380) for x in (120, 320, 520)))


@pytest.mark.parametrize(
    ("scene", "text", "meant"),
    [
        (TWINS, "the red one left of the blue one", "a"),
        (TWINS, "the red block that is to the right of the blue block", "c"),
        (TWINS, "the green one above the red one", "d"),
        (TWINS, "the red one below the green one", "c"),
        (TWINS, "the red one right below the green one", "c"),
        (TWINS, "the red one with a green one above it", "c"),
        (TWINS, "below the green one is a red one", "c"),
        (TWINS, "Find the green block. Take the red one below it.", "c"),
        (TWINS, "It is a red block. It is on the left.", "a"),
        (TWINS, "the red one that is not below the green one", "a"),
        (TWINS, "the one between the two red ones", "b"),
        (TWINS, "the red one closest to the yellow one", "c"),
        (TWINS, "the red one farthest from the yellow one", "a"),
        (TWINS, "the red one on the left", "a"),
        (TWINS, "um, the kinda yellowish one I think", "e"),
        (TWINS, "the gren one", "d"),
        (SLANT, "the one furthest from the top one", "c"),
        (SLANT, "the one closest to the bottom one", "d"),
        (SLANT, "the one closest to the leftmost block", "b"),
        (SLANT, "the one next to the left one", "b"),
        (SLANT, "the one below the top block", "b"),
        (TWINS, "THE YELOW BLOCK!", "e"),
        (NESTED, "the red one left of the blue one that is above the green one", "a"),
        (ROW, "the second green one from the left", "c"),
        (ROW, "the second green one from the right", "e"),
        (ROW, "the rightmost green one", "g"),
        (ROW, "the green one between the blue one and the yellow one", "e"),
        (SIZES, "the biggest one", "c"),
        (SIZES, "the smallest one", "a"),
        (SIZES, "the one that is smaller than the blue one", "a"),
        (SIZES, "not the red one and not the green one", "b"),
        (SHADES, "the darker blue", "b"),
        (SHADES, "the one that isn't blue", "c"),
        (DEPTHS, "the one closest to me", "c"),
        (CLUSTER, "the middle of the three", "c"),
        (GRID, "the one in the top middle", "b"),
        (GRID, "the bottom left corner", "g"),
    ],
)
def test_the_builtin_lexicon_picks_the_object_meant(scene, text, meant):
    assert Lexicon.builtin().resolve(scene, text).ranking[0].id == meant


@pytest.mark.parametrize(
    ("scene", "text", "beside", "opposite"),
    [
        (TWINS, "the red one on your left", "a", "c"),
        (TWINS, "the red one on my left", "a", "a"),
        (DEPTHS, "the one closest to you", "c", "a"),
    ],
)
def test_your_side_depends_on_where_the_listener_sits(scene, text, beside, opposite):
    chosen = [
        Lexicon.builtin().resolve(scene, text, listener=seat).ranking[0].id
        for seat in ("beside", "opposite")
    ]
    assert chosen == [beside, opposite]


@pytest.mark.parametrize(
    ("words", "point"),
    [
        ("big red box|large red cube|large square", (110, 110)),
        ("small red cube left of the blue ball|little red square", (220, 320)),
        ("ball|sphere|round one", (360, 320)),
        ("cone|triangle", (500, 115)),
        ("bar|brick|rectangle", (530, 417)),
    ],
)
def test_synonyms_find_flat_shapes_that_no_teacher_showed(words, point):
    _, scene = flat_picture()
    for phrase in words.split("|"):
        chosen = Lexicon.builtin().resolve(scene, f"the {phrase}").ranking[0]
        assert chosen.id == scene.object_at(point).id, phrase
