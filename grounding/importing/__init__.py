"""Making a recording of users' own images, videos or ROS bags, with transcripts and boxes."""

from grounding.importing._importer import import_recording
from grounding.importing._options import Options

__all__ = ["Options", "import_recording"]
