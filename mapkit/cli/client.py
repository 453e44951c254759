"""`mapkit client`."""

from pathlib import Path

import click

from mapkit.cli.options import ANY_PATH
from mapkit.cli.outputs import emit
from mapkit.clients import Language, write_client


@click.command()
@click.argument("language", type=click.Choice(["cpp", "java"], case_sensitive=False))
@click.option(
    "--out-dir", required=True, type=ANY_PATH, metavar="DIR", help="Such as your bot's source folder."
)
def client(language: Language, out_dir: str) -> None:
    """Write a bot's reader for the folder that `analyze` makes, and list its files.

    The C++17 reader needs nlohmann/json, and the Java 8 one needs Gson. Each comes with an adapter, for BWAPI
    or JBWAPI.

    \b
    mapkit client cpp --out-dir mybot/src
    """
    emit("\n".join(map(str, write_client(language, Path(out_dir)))))
