"""What a release has promised. Names may be added here, and never taken away."""

import subprocess
import sys
from importlib import import_module

import pytest

PUBLIC = {
    "grounding": """Candidate Conversation Destination InputError Lexicon Recording Resolution Step
        evaluate learn""",
    "lux": "ColorModel InputError evaluate fit load parse_color plot",
    "sensors": """GROUPS WAVELET_SHAPE Camera Frame InputError Scene SceneObject SensorGroup Setup
        Tracker draw draw_stages from_detections perceive read_image""",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_public_names_are_those_promised(name):
    package = import_module(name)
    assert sorted(package.__all__) == sorted(PUBLIC[name].split())
    assert all(getattr(package, each) for each in package.__all__)


@pytest.mark.parametrize("name", ["lux", "sensors"])
def test_the_lower_packages_stand_alone(name):
    code = f"import sys, {name}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert PUBLIC.keys() & set(loaded) == {name}
