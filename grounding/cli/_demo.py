"""`grounding demo`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from grounding.cli._evaluate import print_evaluation
from grounding.cli._guard import protect_inputs
from grounding.cli._options import Json, Seed
from grounding.cli._output import print_json, print_table, progress, say
from grounding.cli._steps import step_text

SHOWN_REQUESTS = 6


def demo(
    out: Annotated[
        Path, Option("-o", "--out", metavar="DIR", help="Where the report and the lexicon go.")
    ] = Path("grounding-demo"),
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Learn words from simulated scenes and talk, answer requests, and write a report.

    Example: grounding demo --out first-look
    """
    from grounding.cli._learn import print_associations
    from grounding.evaluation import Demo, show_instruction, write_report

    report, words, scene = out / "report.html", out / "lexicon.json", out / "scene.png"
    instruction = out / "instruction.png"
    protect_inputs([report, words, scene, instruction])
    world = Demo(seed)
    request = world.save_scene(scene)
    with progress("Looking at simulated blocks") as advance:
        corpus = world.perceive(advance)
    with progress("Learning from remarks, with no words known and nothing pointed at"):
        lexicon = world.learn(corpus)
    lexicon.save(words)
    result = world.evaluate(corpus, lexicon)

    if not json:
        say(world.introduction)
        print_associations(lexicon)
        rows = (
            [
                each.example.text,
                " ".join(world.blocks_at(each.example, each.chosen)),
                f"{each.probability:.2f}",
                "correct" if each.correct else "WRONG",
            ]
            for each in result.outcomes[:: len(result.outcomes) // SHOWN_REQUESTS]
        )
        print_table(["request", "chosen", "probability", ""], rows, "\nRequests about new scenes")
        print_evaluation(result)
        say('The remarks had no "take" or "please", so a request with such a word gets a question.')
    text, answer = show_instruction(instruction)
    if not json:
        say(f'\nWith built-in English, a simulated arm carries out "{text}":')
        for number, step in enumerate(answer.steps, 1):
            say(f"  {number}. {step_text(step.to_dict())}")
        say(f"The table before and after: {instruction}")
    with progress("Writing the report") as advance:
        write_report(report, result, progress=advance)
    if json:
        files = {"report": report, "lexicon": words, "instruction": instruction}
        print_json(result.to_dict() | {name: str(path) for name, path in files.items()})
    else:
        command = ["grounding", "resolve", str(scene), request, "--lexicon", str(words)]
        say(f"\nOpen {report.resolve().as_uri()}\nThen try: {shlex.join(command)}")
