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
        command=shlex.join(["cancersubtype", *options.words]),
    )
    tell_what_was_called(result)
