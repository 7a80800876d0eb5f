"""Cubes under an overhead camera, and a gripper that moves them by the machine's true position."""

import math
from dataclasses import dataclass

from grounding.listener import Candidate, Destination, Resolution, Step
from grounding.robot import Observation
from sensors import Scene, SceneObject
from sensors.devices import Frame
from tests.grounding.robot.driving import PICTURE, SETUP

COLORS = {
    "red": (200, 30, 30),
    "blue": (30, 60, 200),
    "green": (30, 160, 60),
    "yellow": (230, 210, 40),
}
REACH = 0.1  # mm by which the gripper may miss


def pixel(place):
    return 2 * place[0], 480 - 2 * place[1]


@dataclass
class Cube:
    place: tuple[float, float]
    level: int = 0
    width: float = 8.0


class Tabletop:
    """`mishaps` lists each grip that held nothing, and each release at the wrong height."""

    def __init__(self, z, height, **places):
        self.cubes = {color: Cube(place) for color, place in places.items()}
        self.held, self.mishaps, self.is_dark = None, [], False
        self._z, self._height, self._pictures = z, height, 0

    def gripper(self, on, position):
        here = self._at(position[:2])
        if on:
            top = max(here, key=lambda color: self.cubes[color].level, default=None)
            if top and self._is_at_level(position, self.cubes[top].level):
                self.held = top, self.cubes.pop(top)
            else:
                self.mishaps.append(f"gripped nothing at {position}")
        elif self.held:
            (color, cube), self.held = self.held, None
            level = max((self.cubes[each].level + 1 for each in here), default=0)
            if not self._is_at_level(position, level):
                self.mishaps.append(f"dropped {color} at {position}")
            self.cubes[color] = Cube(position[:2], level, cube.width)

    def look(self):
        """The ids differ in every picture, as they may after the arm has hidden the table."""
        self._pictures += 1
        objects = []
        for color, cube in self.cubes.items():
            over = [self.cubes[each] for each in self._at(cube.place)]
            if not any(each.level > cube.level and each.width >= cube.width for each in over):
                (x, y), half = pixel(cube.place), cube.width
                box = x - half, y - half, 2 * half, 2 * half
                name = f"{color} {self._pictures}"
                objects.append(SceneObject(id=name, centroid=(x, y), box=box, rgb=COLORS[color]))
        return None if self.is_dark else Observation(Frame(PICTURE), Scene(objects), SETUP)

    def tell(self, robot, *steps):
        """A step is an action, a colour and, for a put, another colour or a place in mm."""
        scene = self.look().scene
        seen = {each.id.split()[0]: each for each in scene.objects}

        def destination(where=None):
            if isinstance(where, str):
                return Destination(seen[where].centroid, seen[where].id)
            return where and Destination(pixel(where))

        answer = Resolution(
            "ok",
            [Candidate(each.id, each.centroid, each.box, 0.1) for each in scene.objects],
            steps=[Step(action, seen[name].id, destination(*to)) for action, name, *to in steps],
        )
        return robot.act(answer, Frame(PICTURE), SETUP, scene=scene, look=self.look)

    def _at(self, place):
        near = self.cubes.items()
        return [color for color, cube in near if math.dist(cube.place, place) < cube.width / 2]

    def _is_at_level(self, position, level):
        return abs(position[2] - self._z - level * self._height) < REACH
