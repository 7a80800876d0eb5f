"""The page of a live session, and the HTTP routes behind it."""

from grounding.live.web._guards import check_binding
from grounding.live.web._routes import make_app
from grounding.live.web._server import Server, listen

__all__ = ["Server", "check_binding", "listen", "make_app"]
