"""`cancersubtype report`."""

import shlex
from argparse import Namespace

from cancersubtype_core.cli.inputs import classify_files, tell_what_was_called
from cancersubtype_core.cli.output import check_outputs
from cancersubtype_core.report import write_report


def run(options: Namespace) -> None:
    check_outputs(options, options.output)
    result = classify_files(options)
    write_report(
        result,
        options.output,
        clinical=options.clinical,
        sample=options.sample,
        case_id=options.case_id,
        command=_command(options),
    )
    tell_what_was_called(result)


def _command(options: Namespace) -> str:
    """In a patient's report several files stand as FILES: their names may be other patients'."""
    words = options.words
    if options.sample and len(options.files) > 1:
        words = [words[0], "FILES", *(word for word in words[1:] if word not in options.files)]
    return shlex.join(["cancersubtype", *words])
