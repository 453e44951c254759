"""`mapkit info`."""

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import Output, map_inputs, output_options
from mapkit.cli.runner import Answer, pictures, run


@click.command()
@map_inputs
@output_options
def info(inputs: Inputs, output: Output) -> None:
    """Print a map's name, hashes, starts and neutrals.

    MAPS are maps, scenarios, replays, folders of them, or - for standard input. Needs no tile tables.

    \b
    mapkit info maps/ | jq -r '.map | .hash + " " + .name'
    """
    from mapkit.report.info import report

    run(inputs, output, lambda m: Answer(report(m), lambda: pictures().draw_info(m)))
