"""How far a plan has got, and when the robot must look before it goes on."""

from collections.abc import Callable
from itertools import chain
from time import monotonic

from grounding.robot._actions import Action, Observation, Outcome, Refusal
from grounding.robot._controller import Controller
from grounding.robot._plan import Plan
from grounding.robot._settings import RobotSettings

Look = Callable[[], Observation | None]

_START_DELAY = 0.5  # s that a step may wait for the status report which precedes it
_MODEL_PATIENCE = 30.0  # s more, while the `things` perceiver's models are at work
_LOOK_PATIENCE = 3.0  # s for a hand or the arm to leave the picture, and for perception to catch up


class Job:
    """One request's plan, with the lines of each step."""

    def __init__(
        self,
        id_: int,
        plan: Plan,
        look: Look | None,
        controller: Controller,
        settings: RobotSettings,
    ) -> None:
        if len(plan) > 1 and look is None:
            raise Refusal("it takes several steps, and the robot has no way to look between them")
        self.plan = plan
        self._id, self._look, self._controller, self._settings = id_, look, controller, settings
        self._first_place = plan.moves[0].place
        self._lines = [controller.lines_for(id_, move) for move in plan.moves]
        self._looked = monotonic()
        self._step_ended: float | None = None  # until the robot has looked again

    @property
    def must_look(self) -> bool:
        return self._step_ended is not None

    @property
    def is_overdue(self) -> bool:
        """Whether the picture that the next step rests on has gone stale."""
        return monotonic() > self._looked + self._settings.max_frame_age + _START_DELAY

    @property
    def next_lines(self) -> tuple[str, ...]:
        return self._lines[self.plan.done]

    @property
    def dry_run(self) -> Action:
        places = ", then ".join(map(str, self.plan.moves))
        return self._action("dry_run", f"Dry run: once armed, the robot would go to {places}.")

    @property
    def started(self) -> Action:
        plan = self.plan
        step = f"Step {plan.done + 1} of {len(plan)}. " if len(plan) > 1 else ""
        doing = "Looking at the table." if self.must_look else f"Going to {plan.moves[0]}."
        return self._action("started", step + doing)

    def cut_short(self, cause: str) -> str:
        return f"Stopped after step {self.plan.done}: {cause}."

    def step_done(self) -> None:
        self.plan.step_done()
        self._step_ended = monotonic()

    def new_observation(self) -> Observation | None:
        """One that shows the table after the last step, if there is one yet."""
        assert self._look and self._step_ended is not None
        seen = self._look()
        since = monotonic() - self._step_ended - self._settings.look_delay
        return seen if seen and seen.frame and seen.frame.picture_age < since else None

    def look_again(self, seen: Observation | None) -> bool:
        """True if the next step may begin. Raises a Refusal once it is no use waiting."""
        assert self._step_ended is not None
        try:
            if seen is None:
                raise Refusal("no new picture came")
            self.plan.look_again(seen)
        except Refusal:
            patience = self._settings.look_delay + self._settings.max_frame_age + _LOOK_PATIENCE
            patience += _MODEL_PATIENCE * bool(seen and seen.scene.is_partial)
            if monotonic() - self._step_ended > patience:
                raise
            return False
        self._lines[self.plan.done] = self._controller.lines_for(self._id, self.plan.moves[0])
        self._looked, self._step_ended = monotonic(), None
        return True

    def _action(self, outcome: Outcome, reason: str) -> Action:
        lines, plan = tuple(chain(*self._lines)), self.plan
        return Action(self._id, outcome, reason, self._first_place, lines, len(plan), plan.done)
