"""Readers that turn the bytes of a file into values, or raise `MapError`.

Start with `map_file`, which recognises an input by its content; a new input format is one more module and one
more case in its `read_map`. An archive (`mpq`, `mpq_cipher`, `compression`) and a `replay` each contain a
scenario. `scenario` reads that with the help of `sections`, `placed` (starts and neutrals) and `text`.
`tile_tables` reads the tables that give tile ids their meaning, and `art` their pictures.

`user_json` reads JSON, for `snapshot`, `enemies` and `wall_plans`. `limits` lists how large an input
may be.
"""

from mapkit.formats import limits
from mapkit.formats.art import TileArt, read_frame, read_tile_art
from mapkit.formats.enemies import read_enemies
from mapkit.formats.map_file import MapFile, read_map, read_map_file
from mapkit.formats.mpq import Archive, find_archive
from mapkit.formats.replay_commands import Order
from mapkit.formats.replay_players import RecordedPlayer, Recording, read_recording
from mapkit.formats.scenario import Scenario
from mapkit.formats.snapshot import SnapshotGrids
from mapkit.formats.tile_tables import TILESETS, TileTables, file_names, member_name, read_tile_tables
from mapkit.formats.user_json import JSON_BYTES, decode_text, fold_key
from mapkit.formats.wall_plans import read_wall_plans
