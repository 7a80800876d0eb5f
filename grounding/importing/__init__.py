"""Making a recording of users' own images, videos or ROS bags, with transcripts and boxes."""

from grounding.importing._importer import Options, import_recording

__all__ = ["Options", "import_recording"]
