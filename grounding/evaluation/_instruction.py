"""A picture of one instruction being carried out on the simulated table."""

from pathlib import Path

from grounding._files import replacing
from grounding.evaluation._charts import INK, drawing, encoded
from grounding.lexicon import Lexicon
from grounding.listener import Resolution
from grounding.simulation import Block, Look, after_each_put, render
from sensors import perceive

INSTRUCTION = "put the small red cube on the blue one, then move the ball to the left of the cone"
_LOOK = Look(resolution=(640, 440), scale=0.1)
_BLOCKS = (
    Block("small", "red", "cube", (95, 110), turn=20),
    Block("large", "blue", "cube", (250, 200), turn=-25),
    Block("large", "red", "cube", (500, 95), turn=15),
    Block("small", "yellow", "sphere", (110, 350)),
    Block("large", "green", "cone", (520, 330)),
)


def show_instruction(path: Path) -> tuple[str, Resolution]:
    """Perceive the table, answer with built-in English, and draw it before and after the steps."""
    before = render(_BLOCKS, _LOOK)
    scene = perceive(before.rgb)
    answer = Lexicon.builtin().resolve(scene, INSTRUCTION)
    after = render(after_each_put(before, scene, answer.steps, _LOOK)[-1], _LOOK)
    panels = {
        "What it understood": answer.draw(before.rgb),
        "After the simulated arm’s steps": after.rgb,
    }
    with drawing(8, 3.3) as figure, replacing(path) as draft:
        figure.suptitle(f"“{INSTRUCTION}”", color=INK, fontsize=12)
        for axes, (title, rgb) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            axes.imshow(rgb)
            axes.set(xlabel=title, xticks=[], yticks=[], frame_on=False)
        draft.write_bytes(encoded(figure, "png"))
    return INSTRUCTION, answer
