"""Small git repositories in the layouts of the public corpora's. All their content is made up."""

import io
import json
import subprocess

from PIL import Image, ImageDraw


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


def commit(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    git(folder, "init", "-q")
    git(folder, "config", "uploadpack.allowFilter", "true")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "files")
    return git(folder, "rev-parse", "HEAD")


def png(size, ground, box=None, colour=None):
    picture, file = Image.new("RGB", size, ground), io.BytesIO()
    if box:
        ImageDraw.Draw(picture).rectangle(box, colour)
    picture.save(file, "png")
    return file.getvalue()


def _pentoref():
    tiers = {"A-utts": "das ro:te {ähm} Kreuz", "Episode": "4", "A-dialogue-acts": "INSTRUCT"}
    grid = "".join(
        f'item []:\nname = "{name}"\nxmin = 0\nxmax = 2\ntext = "{text}"\n'
        for name, text in tiers.items()
    )
    outline = " ".join(f'{letter}="0.0833"' for letter in "FILNPTUVWXYZ")
    scene = f"""<scene><object/><object id="7" isTarget="True" isLandmark="True">
        <position x="10" y="20"/><colour><rgbValue R="200.4" G="9.6" B="0"/></colour><shape>
        <nbEdges value="12"/><skewness horizontal="left-skewed" vertical="symmetric"/>
        <orientation value="33.33"/><distribution {outline}/></shape></object></scene>"""
    root, files = "TAKECV_PENTOREF/derived_data", {}
    for speaker, phase, episode in ("r1", "p1", 4), ("r2", "p2", 5), ("r4", "p1", 4):
        name = f"{speaker}/{speaker}_{phase}"
        files[f"{root}/transcription_annotation/{name}.TextGrid"] = grid
        files[f"{root}/multimodal_data/scene_information/{name}_{episode}.xml"] = scene
    return files


def _tabletop(tables):
    picture = png((756, 660), (10, 200, 30))
    return {
        "data/evaluationDataAvg.csv": "Scenario,Instruction,AccuracyAvg\r\n"
        "Configuration_1_v2.png,the far cube,0.666\r\nConfiguration_99_v1.png,unlabelled,1\r\n",
        **{f"study2_images_without_red_arrows/Configuration_{n}.png": picture for n in tables},
    }


def _english_games():
    columns = ",".join(f"l{letter}_{i}" for i in range(3) for letter in "HSL")
    rounds = "".join(f"{turn},1,far,0,100,50,120,100,25,240,100,50\n" for turn in (1, 2))
    tables = {
        "state": f"roundNum,lTargetIndex,condition,{columns}\n{rounds}",
        "utterance": "roundNum,sender,contents\n1,speaker,green\n1,listener,eh\n1,speaker,dark\n",
        "action": "roundNum,outcome\n1,true\n2,false\n",
    }
    parts = {"parts": {"train": {"a": 1}, "dev": {"b": 1}}}
    return {"examples/games/splits/color_game_34_33_33": json.dumps(parts)} | {
        f"examples/games/csv/color/{kind}/{game}": text
        for kind, text in tables.items()
        for game in "ab"
    }


def _mandarin_games():
    about = ("Status", "LocL", "ColH", "ColS", "ColL")
    columns = ",".join(patch + each for patch in ("click", "alt1", "alt2") for each in about)
    patches = "target,3,0,100,50,distr1,1,120,100,50,distr2,2,240,100,50"
    return {
        "languageAnalysis/data_input_raw/colorReferenceClicksChinese.csv": (
            f"gameid,roundNum,condition,outcome,{columns}\n"
            + "".join(f"{game},1,far,true,{patches}\n" for game in "edcba")
        ),
        "languageAnalysis/data_input_cleaned/colorReferenceMessageChinese_filtered.csv": (
            "gameid,roundNum,sender,contents\n"
            + "".join(f"{game},1,演说者,红\n{game},1,听众,好\n" for game in "abcde")
        ),
    }


def _blocks():
    step = {"type": "A0", "start": 0, "finish": 1, "notes": [" move 2 up "], "users": ["x"]}
    states = [[[0, 0, 0], [0.1524, 0, 0]], [[0, 0, 0], [0.1524, 0, 0.3048]]]
    worlds = [{"decoration": "digit", "states": states, "notes": [step, {"type": "A1"}]}]
    folder = "BlockWorldSimulator/Assets"
    return {f"{folder}/{split}set.json": json.dumps(worlds) for split in ("train", "dev")}


def _nlvr():
    square = {"x_loc": 10, "y_loc": 20, "size": 30, "type": "square", "color": "#0099ff"}
    row = {"identifier": "5-0", "sentence": "A blue square.", "structured_rep": [[], [square], []]}
    files = {}
    for split in "dev", "test":
        rows = (json.dumps(row | {"label": label}) for label in ("true", "false"))
        files[f"nlvr/{split}/{split}.json"] = "\n".join(rows)
        for order, left in enumerate((10, 160)):
            picture = png((400, 100), "silver", (left, 20, left + 30, 50), "#0099ff")
            files[f"nlvr/{split}/images/0/{split}-5-0-{order}.png"] = picture
    return files


def _eth80():
    files = {}
    for view in "000-000", "022-000", "022-090-1", "045-000", "066-000":
        shown = "red" if view == "045-000" else "blue"
        files[f"2/1/car1-{view}.png"] = png((256, 256), shown)
        files[f"2/1/maps/car1-{view}-map.png"] = png((256, 256), "black", (9, 9, 208, 108), "white")
    return files


def _survey():
    files = {"Data/corpusindex.txt": "melon,melon\nfuschia,fuschia\n", "lux.xml": "<LUX/>"}
    for stem in "melon", "fuschia":
        files[f"Data/data/{stem}.test"] = "0,1,1\n0.5,1,1\n0,0,1\n"
        files |= {f"Data/data/{stem}.{letter}_train": "0\n1\n" for letter in "hsv"}
    return files


def contents(tables):
    """The files of each repository. `tables` are the names of the labelled tabletop pictures."""
    development = "magis/data/interface/xkcdcolor/5dev"
    return {
        "clp-research/pentoref": _pentoref(),
        "personalrobotics/collaborative_manipulation_corpus": _tabletop(tables),
        "forkunited/ltprg": _english_games(),
        "futurulus/colors-in-context": _mandarin_games(),
        "lil-lab/blocks": _blocks(),
        "lil-lab/nlvr": _nlvr(),
        "Jakobovski/free-spoken-digit-dataset": {
            f"recordings/{name}.wav": name for name in ("1_george_29", "1_george_30", "1_theo_0")
        },
        "Kai-Xuan/ETH-80": _eth80(),
        "MrTyton/Color_Noun_Mixing": _survey(),
        "braingineer/magis_deprecated": {
            "magis/models/color/assets/lux.json": "{}",
            **{f"{development}/{stem}.dev": "[1]" for stem in ("melon", "fuchsia")},
        },
        "someone/photos": {"a.png": png((40, 30), "red", (5, 5, 20, 20), "blue")},
    }
