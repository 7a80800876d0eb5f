import base64
import io
import json
import re
import shutil
from pathlib import Path

import pandas
import pytest
from PIL import Image

from grounding import Lexicon
from sensors import Scene, SceneObject

ROOT = Path(__file__).parent.parent
NOTEBOOK = ROOT / "examples" / "tour.ipynb"
MARKUP = '<b id="x">'
SCENE = Scene(
    [
        SceneObject(id=MARKUP, box=(20, 40, 40, 40), rgb=(200, 30, 30), extra={MARKUP: (1,)}),
        SceneObject(id="2", centroid=(180, 60), rgb=(30, 30, 200), label=MARKUP),
        SceneObject(id="3"),
    ],
    (240, 120),
)


def test_a_scene_shows_each_object_in_its_colour_and_place():
    data = re.search(r'base64,([^"]+)', SCENE._repr_html_())[1]
    picture = Image.open(io.BytesIO(base64.b64decode(data)))
    zoom = picture.width // 240
    assert picture.getpixel((40 * zoom, 60 * zoom)) == (200, 30, 30)
    assert "0 objects" in Scene()._repr_html_()


def test_users_text_stays_text():
    english = Lexicon.builtin()
    for shown in (SCENE, english.resolve(SCENE, "the red one"), Lexicon.empty(MARKUP)):
        assert "<b " not in shown._repr_html_()
        assert "&lt;b " in shown._repr_html_()


def test_the_word_table_is_a_data_frame_of_plain_columns():
    lexicon = Lexicon.builtin().teach(SCENE, "this is a blicket", "2")
    table = pandas.DataFrame(lexicon.rows()).set_index("word")
    assert table.loc["cube", "q_shape"] == lexicon.words["cube"].q["shape"]
    assert table["q_shape"].dtype == float
    assert table.loc["blicket", "provisional"]
    assert "blicket" in lexicon._repr_html_()


def test_the_example_stores_no_outputs():
    assert not any(cell.get("outputs") for cell in json.loads(NOTEBOOK.read_bytes())["cells"])


@pytest.mark.slow
def test_the_example_runs(tmp_path):
    nbclient, nbformat = map(pytest.importorskip, ("nbclient", "nbformat"))
    shutil.copytree(ROOT / "recordings", tmp_path / "recordings")
    (tmp_path / "examples").mkdir()
    notebook = nbformat.read(NOTEBOOK, 4)
    nbclient.execute(notebook, cwd=tmp_path / "examples")
    outputs = [each for cell in notebook.cells for each in cell.get("outputs", ())]
    pages = "".join(each.get("data", {}).get("text/html", "") for each in outputs)
    assert pages.count("<img") >= 3
    assert "ok: put" in pages
