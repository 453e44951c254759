"""`mapkit chokes`."""

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import Output, map_inputs, output_options
from mapkit.cli.runner import Answer, pictures, run


@click.command()
@map_inputs
@output_options
def chokes(inputs: Inputs, output: Output) -> None:
    """Find the areas, chokes and ramps.

    MAPS are maps, scenarios, replays, folders of them, or - for standard input.

    \b
    mapkit chokes arena.scx | jq '.chokes[].width_px'
    """
    from mapkit.report.chokes import report

    run(inputs, output, lambda m: Answer(report(m), lambda: pictures().draw_chokes(m)))
