"""Where the public corpora are."""

import os
from pathlib import Path

DATA = Path(os.environ.get("GROUNDING_DATA", Path(__file__).parents[2] / "shared" / "data"))
