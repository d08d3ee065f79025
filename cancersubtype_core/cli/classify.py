"""`cancersubtype classify`."""

from argparse import Namespace

from cancersubtype_core.cli.inputs import classify_files, tell_what_was_called
from cancersubtype_core.cli.output import check_outputs, write
from cancersubtype_core.export import to_tsv


def run(options: Namespace) -> None:
    check_outputs(options, options.output, options.save_reference)
    result = classify_files(options)
    if options.save_reference:
        result.reference.save(options.save_reference)
    write(options.output, [to_tsv(result.table.rename_axis("sample"))])
    tell_what_was_called(result)
