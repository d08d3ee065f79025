"""The commands and their options. Imports no numerics, so that --help answers at once."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import NoReturn

from cancersubtype_core import __version__
from cancersubtype_core.device import DEVICES


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def parser() -> ArgumentParser:
    top = _Parser(
        prog="cancersubtype",
        description="Molecular cancer subtypes from gene expression. For research use only.",
    )
    top.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose, groups in (
        ("app", "open the web app", [_app, _device]),
        ("classify", "call each sample's subtype", [_files, _classify, _calling]),
        ("report", "write a patient's or a cohort's report", [_files, _report, _calling]),
        ("spectra", "score the enrichment of gene sets", [_files, _spectra, _gene_sets]),
        ("train", "train a model on labelled samples", [_files, _labels, _train, _gene_sets]),
        ("evaluate", "compare calls with known labels", [_files, _labels, _evaluate, _calling]),
        ("models", "list the shipped models", []),
    ):
        command = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        for add_options in groups:
            add_options(command)
    return top


def _device(command: ArgumentParser) -> None:
    command.add_argument("--device", choices=DEVICES, help="default: the GPU where it is faster")


def _app(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--port",
        type=_whole_number(1, 65_535),
        metavar="N",
        help="default: the first free one from 8501",
    )
    add("--host", metavar="H", help="the address to listen on (default: 127.0.0.1, this machine)")
    add("--base-path", metavar="PATH", help="serve under /PATH, as behind a proxy")


def _files(command: ArgumentParser) -> None:
    add = command.add_argument
    add("files", nargs="+", metavar="FILE", help="expression tables, archives or folders")
    add("--scale", metavar="S", help="overrule the detected scale: counts, tpm, log2, centred, ...")
    _device(command)


def _calling(command: ArgumentParser) -> None:
    add = command.add_argument_group("how samples are called").add_argument
    add(
        "--model",
        default="auto",
        metavar="M",
        help="a name from `cancersubtype models`, a model file, or auto (the default), which "
        "finds the tumour type first",
    )
    add(
        "--reference",
        default="auto",
        metavar="R",
        help="auto (the default) learns one from the samples when that is more accurate; builtin "
        "calls each sample alone; or a saved reference",
    )
    add("--threshold", type=_probability, metavar="P", help="the least confidence for a call")
    add("--batch", metavar="TABLE", help="a table that gives each sample's batch")
    add("--batch-column", metavar="C", help="its column (default: batch, or the only one)")
    add("--classify-anyway", action="store_true", help="also call samples that are out of scope")


def _classify(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-o", "--output", metavar="OUT", help="the calls as TSV (default: standard output)")
    add("--save-reference", metavar="R", help="keep the reference, for later single samples")


def _report(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-o", "--output", required=True, metavar="OUT", help="the HTML file to write")
    add("--clinical", metavar="TABLE", help="clinical data, for survival and associations")
    add("--sample", metavar="NAME", help="report on this sample, not on the cohort")
    add("--case-id", metavar="ID", help="what a patient's report calls the case")


def _spectra(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-o", "--output", metavar="OUT", help="the scores as TSV (default: standard output)")
    add(
        "--model",
        metavar="M",
        help="compare each sample with this model's reference (default: with the cohort's mean; "
        "a single sample with the model for its tumour type)",
    )


def _gene_sets(command: ArgumentParser) -> None:
    command.add_argument("--gene-sets", metavar="GMT", help="default: all of MSigDB")


def _labels(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--labels", required=True, metavar="TABLE", help="a table that gives each sample's class")
    add("--column", metavar="C", help="its column (default: label, or the only one)")


def _train(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-o", "--output", required=True, metavar="MODEL", help="the .safetensors file to write")
    add("--method", default="default", metavar="M", help="default, deepcc, deepcms, ppi-cnn, ...")
    add("--name", help="the model's name (default: its file's)")
    add("--epochs", type=_whole_number(1, 100_000), metavar="N", help="default: the method's own")
    add("--seed", type=_whole_number(0, 2**31 - 1), default=0, metavar="N", help="default: 0")


def _evaluate(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-o", "--output", metavar="OUT", help="the figures as text (default: standard output)")
    add("--against", metavar="M", help="a second model, compared by McNemar's test")
    add("--include-training", action="store_true", help="count the model's training tumours too")


def _probability(text: str) -> float:
    if not (text.replace(".", "", 1).isdecimal() and float(text) <= 1):
        raise ArgumentTypeError(f"{text!r} is not a probability from 0 to 1, such as 0.8")
    return float(text)


def _whole_number(least: int, most: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return int(text)

    return convert
