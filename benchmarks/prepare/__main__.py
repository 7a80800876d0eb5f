"""Make the public corpora from their repositories, cloning those that CLONES lacks.

Example: python -m benchmarks.prepare clones ../shared/data pentomino photos
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.prepare import _color_games, _munroe, _pentomino, _pictures, _rendered, _voices
from benchmarks.prepare._files import pinned_commits
from benchmarks.prepare._git import Clones, GitError

CORPORA = {
    "pentomino": _pentomino.pentomino,
    "tabletop": _rendered.tabletop,
    "colors-in-context": _color_games.colors_in_context,
    "colors-mandarin": _color_games.colors_mandarin,
    "moves": _rendered.moves,
    "shapes": _rendered.shapes,
    "digits": _voices.digits,
    "photos": _pictures.photos,
    "things": _pictures.things,
    "kinds": _pictures.kinds,
    "munroe": _munroe.munroe,
}


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.prepare", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of git clones, each named owner+name")
    parser.add_argument("out", type=Path, help="where to write the corpora")
    parser.add_argument("corpus", nargs="*", help=f"default: all of {', '.join(CORPORA)}")
    given = parser.parse_args(arguments)
    names = [name.replace("_", "-").removesuffix("-objects") for name in given.corpus]
    if unknown := [name for name in names if name not in CORPORA]:
        parser.error(f'no corpus "{unknown[0]}"; choose from {", ".join(CORPORA)}')
    failed = False
    for name in dict.fromkeys(names or CORPORA):
        print(f"Making {name}", file=sys.stderr)
        try:
            with TemporaryDirectory() as scratch:
                CORPORA[name](Clones(given.clones, pinned_commits(), Path(scratch)), given.out)
        except (GitError, OSError) as error:  # one lost repository need not cost the others
            print(f"error: {name}: {error}", file=sys.stderr)
            failed = True
    return 2 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
