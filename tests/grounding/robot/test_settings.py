import re

import pytest

from grounding import InputError
from grounding.robot import RobotSettings

LIMITS = "[limits]\nx = [0, 300]\ny = [0, 200]\nz = [-30, 0]\n"
PUT = '[put]\ngrip = ["M3"]\nrelease = ["M5"]\n'


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "robot.toml").write_bytes(text.encode(encoding))
    return RobotSettings.load(tmp_path / "robot.toml")


def test_a_file_from_notepad_gives_the_gcode_that_it_describes(tmp_path):
    text = f'feed = 900\ntravel_z = -1\npick = [" g1 z-20", "m8"]\nplace = ["G0X1Y2"]\n{LIMITS}'
    settings = load(tmp_path, text.replace("\n", "\r\n"), "utf-8-sig")
    assert settings.gcode(10, 20.126) == (
        *("G21 G90", "G1 Z-1.00 F900", "G1 X10.00 Y20.13 F900"),
        *("G1 Z-20", "M8", "G90", "G0X1Y2", "G4 P0.01"),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("feed = ", "line 1"),
        ("fede = 100", "fede: no such setting"),
        ("feed = true", "feed"),
        ("feed = nan", "feed"),
        ("format = 2", "newer"),
        ('protocol = "marlin"', "protocol"),
        ("[limits]\nx = [300, 0]\ny = [0, 1]", "limits.x: write the lower limit first"),
        ("[limits]\nx = [0, 300]", "limits.y"),
        ('pick = ["M3 (grab it!)"]', "no comment"),
        ('pick = ["M3\\nG0 X999"]', "may hold only"),
        ('pick = ["$X"]', "may hold only"),
        ('pick = ["G1 X1E3"]', "may hold only"),
        ('pick = ["G20"]', "G20 is not allowed"),
        ('pick = ["G92 X0"]', "G92 is not allowed"),
        ('pick = ["G91.1"]', "G91.1 is not allowed"),
        ('pick = ["G90 G91 X1"]', "clashes"),
        ('pick = ["G4 X5"]', "G4 takes a time"),
        (f'pick = ["G1 X0.{"0" * 80}"]', "longer than 79"),
        ('pick = ["G1 Z-5"]', "set travel_z"),
        (f'place = ["G1 X301"]\n{LIMITS}', "x = 301 mm is outside"),
        (f'travel_z = 0\npick = ["G91", "Z-20", "Z-20"]\n{LIMITS}', "z = -40 mm is outside"),
        ("travel_z = 0\n[limits]\nx = [0, 1]\ny = [0, 1]", "z has no limits"),
        ('protocol = "json"\npick = ["M3"]', 'need protocol = "grbl"'),
        ('[put]\ngrip = ["M3"]', "both grip and release"),
        (PUT.replace("M5", "G1 X5"), "is a move"),
        (f"{PUT}block_height = 10", "block_height needs z"),
        (f"travel_z = -9\n{PUT}z = -5", "above put's z"),
        (f"travel_z = 0\n{PUT}z = -31\n{LIMITS}", "z = -31 mm is outside"),
        (f"{PUT}park = [0, 201]\n{LIMITS}", "y = 201 mm is outside"),
        (f'protocol = "json"\n{PUT}', 'need protocol = "grbl"'),
        (f'{LIMITS}pick = ["M3"]', "limits.pick: no such setting"),
    ],
)
def test_a_setting_that_is_wrong_or_unsafe_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"robot\.toml: .*{re.escape(cause)}"):
        load(tmp_path, text + "\n")
