"""Live sessions: a page on which people ask and teach, and the replay of what they did.

The web server is imported from `grounding.live.web`, so that replaying does not wait for it.
"""

from grounding.live._opening import Options, open_session
from grounding.live._replay import Replayed, is_live, replay_as_run
from grounding.live._session import Session

__all__ = ["Options", "Replayed", "Session", "is_live", "open_session", "replay_as_run"]
