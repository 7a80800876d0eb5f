"""Embed the listed nouns with the default models, so that users need not.

python -m benchmarks.things_fit
"""

import numpy as np

from sensors.things._detector import detector, queries
from sensors.things._encoder import encoder
from sensors.things._models import DETECTOR, ENCODER
from sensors.things._naming import color_texts, texts
from sensors.things._text import SHIPPED, computed, file_name


def main() -> None:
    wanted = {
        SHIPPED / file_name(DETECTOR, queries()): (queries(), detector().embed),
        SHIPPED / file_name(ENCODER, texts()): (texts(), encoder().texts),
        SHIPPED / file_name(ENCODER, color_texts()): (color_texts(), encoder().texts),
    }
    for outdated in set(SHIPPED.glob("nouns-*.npz")) - wanted.keys():
        outdated.unlink()
    for path, (listed, embed) in wanted.items():
        if not path.exists():
            np.savez_compressed(path, vectors=computed(listed, embed))
        print(path)


if __name__ == "__main__":
    main()
