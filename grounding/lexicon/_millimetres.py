"""An answer's places on a calibrated table."""

from dataclasses import replace

from grounding.listener import Destination, Resolution
from sensors import Scene


def with_millimetres(answer: Resolution, scene: Scene) -> Resolution:
    """The answer with `mm` on its objects and destinations, if the scene has a calibration."""
    if scene.table_transform is None:
        return answer

    def placed(destination: Destination | None) -> Destination | None:
        return destination and replace(destination, mm=scene.to_mm(destination.point))

    return replace(
        answer,
        ranking=[replace(each, mm=scene.to_mm(each.centroid)) for each in answer.ranking],
        destination=placed(answer.destination),
        steps=[replace(step, destination=placed(step.destination)) for step in answer.steps],
    )
