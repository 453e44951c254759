"""What `mapkit spots` prints."""

from dataclasses import dataclass

from mapkit.planning.spots import ChokeSpots, Spots, StartSpots
from mapkit.report.text import columns


@dataclass(frozen=True, slots=True)
class Report:
    spots: Spots  #: The places that bots otherwise type in by hand.

    def table(self) -> str:
        spots = self.spots
        bases = columns(
            ["base", "chokes", "mineral line", "flee to", "turrets", "cannons", "colonies"],
            [
                (b.base, b.chokes, b.mineral_line_px, b.flee_px, *(len(sites.tiles) for sites in b.defenses))
                for b in spots.bases
            ],
        )
        chokes = columns(
            ["choke", "length", "units that stop a zergling"],
            [(choke.choke, choke.length_px, _blockers(choke)) for choke in spots.chokes],
        )
        starts = columns(
            ["start", "scout order", "proxy sites", "overlord watches"],
            map(_scouting, spots.starts),
        )
        # The starts' bases come first among the bases.
        pools = [*enumerate(start.slots for start in spots.starts), *((b.base, b.slots) for b in spots.bases)]
        slots = columns(
            ["base", "race", "large", "medium", "small", "pylons or colonies"],
            [
                (base, pool.race, *map(len, (pool.large, pool.medium, pool.small, pool.source_tiles)))
                for base, own in pools
                for pool in own
            ],
        )
        return "\n\n".join([bases, chokes, starts, slots])


def _scouting(start: StartSpots) -> list[object]:
    proxies, watched = [site.tile for site in start.proxy_sites], [s.watches for s in start.overlord_spots]
    return [start.start_tile, start.scout_order, proxies, watched]


def _blockers(choke: ChokeSpots) -> str | None:
    blocks = (block for block in choke.blocks if block.against.short_name == "zergling")
    return ", ".join(f"{len(block.px)} {block.type.short_name}" for block in blocks) or None
