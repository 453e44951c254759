"""`mapkit bases`."""

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import Output, Point, avoid_option, map_inputs, output_options
from mapkit.cli.runner import Answer, pictures, run


@click.command()
@map_inputs
@avoid_option
@output_options
def bases(inputs: Inputs, avoid: tuple[Point, ...], output: Output) -> None:
    """Find the bases, naturals and distances.

    MAPS are maps, scenarios, replays, folders of them, or - for standard input.

    \b
    mapkit bases arena.scx | jq -c '.bases[].tile'
    """
    from mapkit.report.bases import report

    run(inputs, output, lambda m: Answer(report(m, avoid), lambda: pictures().draw_bases(m)))
