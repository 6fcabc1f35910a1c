"""Reports the accuracy of scoring parameters on each corpus, and fits them by coordinate search.

Fitting sees only the training split. The result is a file for `--scoring`, so nothing is compiled.
The objective adds plagdet and recall, and subtracts the false passages in honest papers.

data_directory has a subdirectory for each corpus of docs/figures.md:

  pan13, pan25      pairs, susp/, src/, and PAN XML labels in 0*/ or truth/
  pc09              susp/, src/, truth/
  icml              pdf/, and metadata.jsonl with id and authors
  arxiv             sources.jsonl and queries.jsonl, with id, text and authors
  mosaic, reworded  queries.jsonl, optionally sources.jsonl, and truth.jsonl with document, start,
                    end, source, source_start, source_end and kind; arxiv's sources are searched too
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from fit.corpora import LOADERS, Corpus, Figures, Workspace

Parameters = dict[str, dict[str, float]]

# A smaller gain is more likely noise than an improvement.
MIN_GAIN = 0.0005


def measure_corpora(
    workspace: Workspace, corpora: dict[str, Corpus], parameters: Parameters
) -> dict[str, Figures]:
    results = {}
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(parameters, file)
        file.flush()
        for name, corpus in corpora.items():
            output = b"".join(
                workspace.run_command([*command, "--format", "json", "--scoring", file.name])
                for command in corpus.commands
            )
            results[name] = corpus.measure([json.loads(line) for line in output.splitlines()])
    return results


def compute_objective(
    workspace: Workspace, corpora: dict[str, Corpus], parameters: Parameters
) -> float:
    results = measure_corpora(workspace, corpora, parameters)
    return sum(
        weight * results[name][figure]
        for name, corpus in corpora.items()
        for figure, weight in corpus.weights.items()
    )


def set_parameter(parameters: Parameters, name: str, value: float) -> Parameters:
    [group] = (group for group, values in parameters.items() if name in values)
    return parameters | {group: parameters[group] | {name: value}}


def fit_parameters(
    workspace: Workspace,
    corpora: dict[str, Corpus],
    parameters: Parameters,
    names: list[str],
    step: float,
) -> Parameters:
    """Scales each named parameter by `step`, up or down, for as long as the objective rises."""
    best = compute_objective(workspace, corpora, parameters)
    for name in names:
        [initial] = (values[name] for values in parameters.values() if name in values)
        value = initial
        for factor in (step, 1 / step):
            while True:
                candidate = set_parameter(parameters, name, float(f"{value * factor:.2g}"))
                try:
                    objective = compute_objective(workspace, corpora, candidate)
                except subprocess.CalledProcessError as error:
                    if b"valid range" not in error.stderr:
                        raise
                    break
                if objective < best + MIN_GAIN:
                    break
                best, parameters, value = objective, candidate, float(f"{value * factor:.2g}")
                print(f"{name} = {value}: objective {best:.4f}", flush=True)
            if value != initial:
                break
    return parameters


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data_directory", type=Path, help="the directory of corpora")
    parser.add_argument("--binary", type=Path, default=Path("target/release/plagindex"))
    parser.add_argument("--corpora", nargs="+", choices=LOADERS, default=list(LOADERS))
    parser.add_argument("--splits", nargs="+", choices=["train", "test", "all"])
    parser.add_argument("--cache", type=Path, help="a directory that keeps the indexes")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE")
    parser.add_argument("--fit", nargs="+", default=[], metavar="NAME")
    parser.add_argument("--step", type=float, default=1.25)
    parser.add_argument("--output", type=Path, help="the file for the resulting parameters")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        cache_directory = arguments.cache or Path(scratch)
        cache_directory.mkdir(exist_ok=True)

        def load_split(split: str) -> tuple[Workspace, dict[str, Corpus]]:
            workspace = Workspace(
                arguments.binary, arguments.data_directory, cache_directory, split
            )
            return workspace, {name: LOADERS[name](workspace) for name in arguments.corpora}

        parameters = json.loads(subprocess.check_output([arguments.binary, "scoring"]))
        for name, _, value in (setting.partition("=") for setting in arguments.set):
            parameters = set_parameter(parameters, name, float(value))
        if arguments.fit:
            workspace, corpora = load_split("train")
            parameters = fit_parameters(
                workspace, corpora, parameters, arguments.fit, arguments.step
            )
        if arguments.output:
            arguments.output.write_text(json.dumps(parameters, indent=2) + "\n")
        for split in arguments.splits or ["train", "test"]:
            for name, figures in measure_corpora(*load_split(split), parameters).items():
                cells = (f"{figure} {value:.3f}" for figure, value in figures.items())
                print(f"{split:6}{name:10}{', '.join(cells)}")


if __name__ == "__main__":
    main()
