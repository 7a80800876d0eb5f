"""The fitted files that ship: how each is made, and whether it is stale."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import lux
from grounding._errors import InputError
from grounding._files import BUILTIN_FILE
from grounding._stamps import Stamp, code_digest, digest, read_stamp, write_stamped
from grounding.lexicon import save_as_builtin
from grounding.simulation._builtin import learn_builtin
from grounding.simulation._teachers import LESSONS
from sensors import GROUPS
from sensors._fitting import fit_scorers
from sensors._scorer import WEIGHTS


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    jobs: int = 1
    survey: Path | None = None  # the colour survey's training split, which does not ship
    progress: Callable[[int, int], None] = lambda done, total: None


@dataclass(frozen=True)
class FittedFile:
    path: Path
    make: Callable[[Path, Settings], None]
    sources: Callable[[], Stamp]  # what it would be made from today
    needs_survey: bool = False

    def check(self, settings: Settings) -> None:
        """Refuse settings that could not work, before a long fit and not after."""
        if self.needs_survey and not (settings.survey and settings.survey.is_file()):
            raise InputError(
                f"{settings.survey or self.path.name}: a colour model is fitted to the colour "
                "survey; give its training file, as in --survey munroe/train.csv.gz"
            )

    def stamp(self, settings: Settings) -> Stamp:
        """What a rebuilt file would say of itself."""
        stamp = self.sources() | {"seed": settings.seed}
        if self.needs_survey and settings.survey:
            self.check(settings)
            stamp["survey"] = digest(settings.survey.read_bytes())
        return stamp

    def changes(self, settings: Settings) -> list[str]:
        """The sources that have changed since the shipped file was made. None, if it is fresh."""
        stored = read_stamp(self.path)
        return [name for name, value in self.stamp(settings).items() if stored.get(name) != value]

    def rebuild(self, settings: Settings, path: Path) -> None:
        self.check(settings)
        stamp = self.stamp(settings)
        with TemporaryDirectory() as scratch:
            self.make(made := Path(scratch, self.path.name), settings)
            write_stamped(made, stamp, path)


def _make_lexicon(path: Path, settings: Settings) -> None:
    save_as_builtin(learn_builtin(settings.seed, settings.jobs), path)


def _lexicon_sources() -> Stamp:
    """The learner's code is not hashed: most changes to it leave these meanings as they are."""
    teachers = tuple(f"grounding.simulation._{n}" for n in ("builtin", "teachers", "silhouettes"))
    return {
        "lessons": digest(json.dumps(LESSONS).encode()),
        "teachers": code_digest(("grounding.simulation._builtin:learn_builtin",), teachers),
        "groups": {name: group.version for name, group in GROUPS.items()},
    }


def _make_scorers(path: Path, settings: Settings) -> None:
    with path.open("wb") as file:
        fit_scorers(settings.seed, settings.progress).write(file)


def _scorer_sources() -> Stamp:
    return {"code": code_digest(("sensors._fitting:fit_scorers",), ("sensors",))}


def _color_model(method: str, *fits: str) -> FittedFile:
    def make(path: Path, settings: Settings) -> None:
        fit = partial(lux.fit, seed=settings.seed, jobs=settings.jobs, progress=settings.progress)
        fit(str(settings.survey), method).save(path)

    path = Path(lux.__file__).parent / "data" / f"{method}.npz"
    return FittedFile(path, make, lambda: {"code": code_digest(fits, ("lux",))}, needs_survey=True)


# In the order of rebuilding: the lexicon's teachers speak of LUX's colours.
FITTED = {
    "perception": FittedFile(WEIGHTS, _make_scorers, _scorer_sources),
    "lux": _color_model("lux", "lux._joint:fit_jointly"),
    "paper": _color_model("paper", "lux._bayesian:fit_bayesian"),
    "best": _color_model("best", "lux._joint:fit_jointly", "lux._training:train_network"),
    "lexicon": FittedFile(BUILTIN_FILE, _make_lexicon, _lexicon_sources),
}
