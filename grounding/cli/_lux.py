"""`grounding lux`: fit, score and draw colour models."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from grounding._errors import InputError
from grounding._files import replacing
from grounding.cli._color import ModelName
from grounding.cli._guard import protect_inputs
from grounding.cli._options import Encoding, Json, Seed
from grounding.cli._output import print_json, print_table, progress, say, warn

if TYPE_CHECKING:
    from lux._evaluation import Scores

_DATA = "A CSV of label,r,g,b or label,hex; a folder with such splits; or the release's folder."
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")

lux = Typer(
    help="Fit, score and draw colour models.\n\nExample: grounding lux plot teal",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@lux.command()
def fit(
    data: Annotated[Path, Argument(help=_DATA)],
    output: Annotated[Path, Option("--output", "-o", help="The model's file.")] = Path(
        "colors.npz"
    ),
    method: Annotated[
        str,
        Option(
            "--method", help="lux (boxes, trained jointly), paper (Bayesian) or best (network)."
        ),
    ] = "lux",
    min_count: Annotated[
        int, Option("--min-count", min=1, help="Leave out labels said fewer times.")
    ] = 1,
    seed: Seed = 0,
    jobs: Annotated[int, Option("--jobs", min=1, help="Threads for the paper's chains.")] = 2,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Fit colour words, in any language, to the colours that people said them of.

    Example: grounding lux fit farben.csv -o farben.npz
    """
    from lux import fit as fit_model
    from lux._parameters import check_destination

    check_destination(output)
    protect_inputs([output], _data_files(data))
    with progress("Fitting") as advance:
        model = fit_model(
            data,
            method,
            min_count=min_count,
            seed=seed,
            jobs=jobs,
            encoding=encoding,
            progress=advance,
        )
    model.save(output)
    unconverged = model.unconverged
    if json:
        print_json({"model": str(output), "labels": len(model.labels), "unconverged": unconverged})
        return
    say(f"Fitted {len(model.labels):,} labels and wrote {output}.")
    if unconverged:
        listed = ", ".join(f"{label} ({r_hat:.2f})" for label, r_hat in unconverged.items())
        say(f"Chains did not converge for {len(unconverged)}, by Gelman-Rubin: {listed}")


@lux.command()
def evaluate(
    data: Annotated[Path, Argument(help=_DATA)],
    models: Annotated[
        list[str] | None,
        Option("--model", help="A model's name or file. Repeatable. Default: paper, lux and best."),
    ] = None,
    train: Annotated[
        Path | None,
        Option(
            "--train",
            help="Data for the HM and GM baselines. Default: the train split beside DATA.",
        ),
    ] = None,
    split: Annotated[str, Option("--split", help="Which split of a folder to score.")] = "test",
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Print the LUX paper's two tables for these models, beside its published figures.

    Example: grounding lux evaluate munroe/test.csv.gz --train munroe/train.csv.gz
    """
    from lux import evaluate as evaluate_models
    from lux import load
    from lux._evaluation import PUBLISHED

    loaded = {name: load(name) for name in models or ("paper", "lux", "best")}
    train = train or _train_beside(data)
    warn(f"The baselines are fitted to {train}." if train else "For the baselines, give --train.")
    with progress("Scoring") as advance:
        scores = evaluate_models(
            loaded, data, split=split, train=train, encoding=encoding, progress=advance
        )
    for name, measured in scores.items():
        if measured.unknown:
            warn(f"{name}: left out {measured.unknown:,} responses whose labels it lacks.")
    rows: dict[str, Scores] = {}
    for name, measured in scores.items():
        counterpart = name if name in PUBLISHED else "LUX"
        rows.setdefault(f"{counterpart}, published", PUBLISHED[counterpart])
        rows[name] = measured
        if json:
            print_json(
                {"model": name, **asdict(measured), "published": asdict(PUBLISHED[counterpart])}
            )
    if not json:
        _print_tables(rows)
        say("Published figures are McMahan and Stone's (2015), on their survey's test split.")


@lux.command()
def plot(
    label: Annotated[str, Argument(help='A label, or a composed description ("dusty plum").')],
    data: Annotated[Path | None, Option("--data", help=f"For the histograms. {_DATA}")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .png, .svg or .pdf. Default: LABEL.png.")
    ] = None,
    model: ModelName = "lux",
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Draw a description's φ curves and thresholds over the data, and swatches of its region.

    Example: grounding lux plot "yellowish green" --data munroe/train.csv.gz -o green.png
    """
    from lux import load
    from lux import plot as plot_meaning

    output = output or Path("".join(c if c.isalnum() else "-" for c in label) + ".png")
    if output.suffix.lower() not in _PLOT_SUFFIXES:
        raise InputError(f"{output}: expected a name that ends in .png, .svg or .pdf")
    protect_inputs([output], [Path(model), *_data_files(data)])
    colors = load(model)
    figure = plot_meaning(label, colors, data=data, encoding=encoding)
    with replacing(output) as draft:
        figure.savefig(draft)
    if json:
        print_json({"label": label, "image": str(output), "thresholds": colors.thresholds(label)})
    else:
        say(
            f"Wrote {output}."
            + ("" if data else " To draw the data's histograms too, give --data.")
        )


def _data_files(data: Path | None) -> list[Path | None]:
    """The data's files. Models and plots that an earlier run left in its folder are not data."""
    if data is None or not data.is_dir():
        return [data]
    results = (".npz", *_PLOT_SUFFIXES)
    return [f for f in data.rglob("*") if f.is_file() and f.suffix.lower() not in results]


def _train_beside(data: Path) -> Path | None:
    if data.is_dir():
        return data
    split, dot, suffixes = data.name.partition(".")
    sibling = data.with_name(f"train{dot}{suffixes}")
    return sibling if split in ("test", "dev") and sibling.is_file() else None


def _print_tables(rows: dict[str, "Scores"]) -> None:
    print_table(
        ("model", "top 1", "top 5", "top 10", "responses"),
        (
            (name, *(f"{share:.2%}" for share in (s.top1, s.top5, s.top10)), f"{s.n:,}")
            for name, s in rows.items()
        ),
        title="Decisions",
    )
    print_table(
        ("model", "−LL joint", "−LL labels", "AIC", "perplexity", "parameters"),
        (
            (
                name,
                *(f"{bits:.2e}" for bits in (s.joint_bits, s.label_bits, s.aic)),
                f"{s.perplexity:.2f}",
                f"{s.parameters:,}",
            )
            for name, s in rows.items()
        ),
        title="Likelihoods, in bits",
    )
