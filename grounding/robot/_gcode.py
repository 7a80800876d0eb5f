"""The little G-code that may reach a robot, and where it takes the tool.

Only commands whose path can be worked out here are allowed, so that limits hold for every line.
"""

import re
from collections.abc import Iterable, Iterator

_LONGEST_LINE = 79  # characters that GRBL's buffer holds
_COMMANDS = {
    "G": (0, 1, 4, 21, 90, 91),  # straight moves, a pause, millimetres, absolute and relative
    "M": (3, 4, 5, 7, 8, 9),  # the spindle and coolant outputs, which drive grippers and pumps
}
_RIVALS = ({"G0", "G1", "G4"}, {"G90", "G91"}, {"M3", "M4", "M5"}, {"M7", "M8", "M9"})
_WORD = re.compile(r"([GMXYZFSP]) *([-+]?(?:\d+\.?\d*|\.\d+)) *", re.ASCII)


def words(line: str) -> dict[str, float]:
    """A line's values by letter, with each command under its own name, such as "G1"."""
    if len(line) > _LONGEST_LINE:
        raise ValueError(f"{line!a} is longer than {_LONGEST_LINE} characters")
    if not line or _WORD.sub("", line):
        raise ValueError(f"{line!a} may hold only G, M, X, Y, Z, F, S and P words, and no comment")
    found: dict[str, float] = {}
    for letter, number in _WORD.findall(line):
        name, value = letter, float(number)
        if letter in _COMMANDS:
            name = f"{letter}{value:g}"
            if value not in _COMMANDS[letter]:
                allowed = " ".join(f"{key}{n}" for key, all_ in _COMMANDS.items() for n in all_)
                raise ValueError(f"{line!a}: {name} is not allowed; use {allowed}")
        if name in found or any(name in group and group & found.keys() for group in _RIVALS):
            raise ValueError(f"{line!a}: {name} clashes with an earlier word; use two lines")
        found[name] = value
    if "G4" in found and ("P" not in found or found.keys() & set("XYZ")):
        raise ValueError(f"{line!a}: G4 takes a time in seconds, as in G4 P0.5, and no move")
    return found


def why_refused(line: str) -> str | None:
    """Why GRBL would answer a line that `words` accepts with an error, if it would."""
    found = words(line)
    if "P" in found and "G4" not in found:
        return f"{line!a}: P is unused, since only G4 takes it"
    if letter := next((letter for letter in "FPS" if found.get(letter, 0) < 0), None):
        return f"{line!a}: {letter} cannot be negative"
    if found.get("F") == 0:
        return f"{line!a}: F cannot be zero"
    return None


def coordinates(lines: Iterable[str]) -> Iterator[tuple[str, float]]:
    """Each (axis, millimetres) that the lines send the tool to. NaN where it cannot be known."""
    position = dict.fromkeys("XYZ", float("nan"))
    relative = False
    for line in map(words, lines):
        relative = "G91" in line or (relative and "G90" not in line)
        for axis in position:
            if axis in line:
                position[axis] = line[axis] + (position[axis] if relative else 0.0)
                yield axis.lower(), position[axis]
