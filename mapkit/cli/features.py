"""`mapkit features`."""

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import Output, map_inputs, output_options
from mapkit.cli.runner import run


@click.command()
@map_inputs
@output_options
def features(inputs: Inputs, output: Output) -> None:
    """Find special features, symmetry and balance.

    Features are islands, back doors, narrow entrances, ledges over naturals and the like. MAPS are maps,
    scenarios, replays, folders of them, or - for standard input.

    \b
    mapkit features arena.scx | jq -c '.features[] | [.kind, .px]'
    """
    run(inputs, output, lambda m: m.answer("features"))
