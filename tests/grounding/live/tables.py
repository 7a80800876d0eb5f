"""Drawn scenes whose contents the tests know."""

from PIL import Image

from grounding import Recording
from grounding.simulation import Block, render
from sensors import perceive

LEFT, MIDDLE, RIGHT = (130, 250), (320, 150), (500, 320)

TWINS = (
    Block("large", "red", "cube", LEFT),
    Block("large", "blue", "sphere", MIDDLE),
    Block("large", "red", "cube", RIGHT),
)


def blicket_table(number):
    """Three blocks, of which the first is green: a "blicket". All else about it varies."""
    places = [(110 + 9 * number, 130), (330, 350 - 8 * number), (520, 110 + 25 * number)]
    shapes, sizes = ("cube", "sphere", "cone"), ("large", "small")
    colors = ("green", *(("red", "blue"), ("yellow", "red"), ("blue", "yellow"))[number % 3])
    return [
        Block(
            sizes[(number + i) % 2], color, shapes[(number // 2 + i) % 3], places[(number + i) % 3]
        )
        for i, color in enumerate(colors)
    ]


def write_tables(folder, tables):
    folder.mkdir()
    for number, blocks in enumerate(tables):
        Image.fromarray(render(blocks, seed=number).rgb).save(
            folder / f"{number}.png", compress_level=1
        )
    return folder


def at(point):
    return {"point": list(point)}


def is_on(candidate, point):
    x, y, width, height = candidate["box"]
    return x <= point[0] <= x + width and y <= point[1] <= y + height


def picks(answer, point):
    return answer["status"] == "ok" and is_on(answer["ranking"][0], point)


def record_tables(folder, tables):
    """A recording of these tables' objects: a source that needs no camera and no perceiving."""
    with Recording.create(folder).writer(durable=False) as writer:
        for blocks in tables:
            rgb = render(blocks).rgb
            writer.add_scene(rgb[::20, ::20].copy(), objects=perceive(rgb))
    return folder
