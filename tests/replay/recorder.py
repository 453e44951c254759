"""Replays made up for tests: a header with players, and their commands."""

import struct
import zlib
from pathlib import Path

from mapkit import unit_type
from mapkit.formats import file_names, find_archive, limits, member_name, read_map
from mapmaker import SCENARIO, implode

CINDER = Path(__file__).parents[2] / "sample_maps" / "cinder_pass.scm"

RACES = ("zerg", "terran", "protoss")
BUILD_ORDERS = {"zerg": 25, "terran": 30, "protoss": 31}
#: The tag, the packing, and whether units are named with four bytes.
FORMATS = {
    "1.16": (b"reRS", implode, False),
    "1.18": (b"reRS", zlib.compress, False),
    "1.21": (b"seRS", zlib.compress, True),
}


def block(data, pack):
    plain = [data[at : at + 8192] for at in range(0, len(data), 8192)]
    chunks = [min(chunk, pack(chunk), key=len) for chunk in plain]
    head = struct.pack("<2I", zlib.crc32(data) ^ 0xFFFFFFFF, len(chunks))
    return head + b"".join(struct.pack("<I", len(chunk)) + chunk for chunk in chunks)


def container(header, commands, scenario, version="1.21"):
    tag, pack, _ = FORMATS[version]

    def counted(data):
        return block(struct.pack("<I", len(data)), pack) + (block(data, pack) if data else b"")

    extra = bytes(4) if tag == b"seRS" else b""
    return block(tag, pack) + extra + block(header, pack) + counted(commands) + counted(scenario)


class Game:
    def __init__(self, scenario, frames=12_000, version="1.21", game_type=2):
        self.scenario, self.frames, self.version, self.game_type = scenario, frames, version, game_type
        self.slots, self.long_names, self.records = {}, {}, []

    def player(self, slot, race, name="Player", *, team=0, computer=False, long_name=None):
        """Ids count down from 7, so that a reader which takes them for slots goes wrong."""
        player_id = 7 - len(self.slots)
        text = name.encode() if isinstance(name, str) else name
        kind = (-1, 1) if computer else (player_id, 2)
        self.slots[slot] = struct.pack("<IiBBB25s", slot, *kind, RACES.index(race), team, text)
        self.long_names[slot] = long_name.encode() if long_name else text
        return Commander(self, player_id)

    def header(self):
        players = b"".join(self.slots.get(slot, bytes(36)) for slot in range(12))
        return (struct.pack("<BI55xH", 1, self.frames, self.game_type).ljust(0xA1, b"\0") + players).ljust(
            633, b"\0"
        )

    def commands(self):
        records = sorted(self.records, key=lambda record: record[0])
        return b"".join(struct.pack("<IB", frame, len(body)) + body for frame, body in records)

    def to_bytes(self):
        names = b"".join(self.long_names.get(slot, b"").ljust(96, b"\0") for slot in range(12))
        rest = b"" if self.version == "1.16" else block(names, zlib.compress)
        return container(self.header(), self.commands(), self.scenario, self.version) + rest

    def save(self, path):
        path.write_bytes(self.to_bytes())
        return path


class Commander:
    """Gives one player's commands. Each method returns the commander, so that calls can be chained."""

    def __init__(self, game, player_id):
        self.game, self.id = game, player_id

    def send(self, frame, *commands):
        self.game.records.append((frame, b"".join(bytes([self.id]) + command for command in commands)))
        return self

    def select(self, frame, *units, how="select"):
        wide = FORMATS[self.game.version][2]
        opcode = (0x63 if wide else 0x09) + ("select", "add", "remove").index(how)
        return self.send(
            frame, struct.pack(f"<2B{len(units)}{'I' if wide else 'H'}", opcode, len(units), *units)
        )

    def hotkey(self, frame, how, key):
        return self.send(frame, bytes([0x13, ("set", "recall", "add").index(how), key]))

    def build(self, frame, name, x, y):
        kind = unit_type(name)
        return self.send(
            frame, build_command(36 if kind.is_addon else BUILD_ORDERS[kind.race], kind.id, x, y)
        )

    def land(self, frame, name, x, y):
        return self.send(frame, build_command(71, unit_type(name).id, x, y))

    def lift(self, frame, x, y):
        return self.send(frame, struct.pack("<B2h", 0x2F, 32 * x + 64, 32 * y + 48))

    def lift_as_a_bot(self, frame):
        return self.send(frame, b"\x2f" + bytes(4))

    def train(self, frame, name):
        return self.send(frame, struct.pack("<BH", 0x1F, unit_type(name).id))

    def morph(self, frame, name):
        return self.send(frame, struct.pack("<BH", 0x35, unit_type(name).id))

    def cancel(self, frame):
        return self.send(frame, b"\x18")

    def click(self, frame, unit, x, y):
        """A right click on a unit, in the middle of tile `x`, `y`."""
        opcode, tag = (0x60, "I") if FORMATS[self.game.version][2] else (0x14, "H")
        return self.send(frame, struct.pack(f"<B2H{tag}HB", opcode, 32 * x + 16, 32 * y + 16, unit, 228, 0))

    def ally(self, frame, *slots):
        return self.send(frame, struct.pack("<BI", 0x0E, sum(2 << 2 * slot for slot in slots)))

    def chat(self, frame, text):
        return self.send(frame, b"\x5c\0" + text.encode().ljust(80, b"\0"))


def build_command(order, type_id, x, y):
    return struct.pack("<2B3H", 0x0C, order, x, y, type_id)


def sample_scenario(folder, name=CINDER.name):
    """The sample map's scenario. Its tile tables are written to `folder`, as a replay cannot hold them."""
    archive = find_archive(CINDER.with_name(name).read_bytes())
    scenario = archive.read(SCENARIO, limits.SCENARIO_BYTES)
    for table in file_names(read_map(scenario).scenario.tileset):
        (folder / table).write_bytes(archive.read(member_name(table), limits.TILE_TABLE_BYTES))
    return scenario


def walled_game(scenario, name="Boxer", version="1.21"):
    """On Cinder Pass, a terran seals the ramp by 1:24 and has the barracks in the air from 3:30 to 3:51."""
    game = Game(scenario, version=version)
    terran, zerg = game.player(0, "terran", name), game.player(1, "zerg", "July")
    terran.build(1400, "depot", 19, 27).build(2000, "barracks", 21, 29).build(3000, "depot", 8, 16)
    terran.chat(3500, "a secret").lift(5000, 21, 29).land(5500, "barracks", 21, 29)
    zerg.build(1500, "pool", 82, 13)
    return game
