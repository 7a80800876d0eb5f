"""Making a recording of users' own images, videos or ROS bags, with transcripts and boxes."""

from grounding.importing._importer import Options, import_recording
from grounding.importing._sheets import read_delimited, read_workbook

__all__ = ["Options", "import_recording", "read_delimited", "read_workbook"]
