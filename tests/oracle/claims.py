"""What a wall claims beyond keeping the enemy out. Each check takes a `Siege` and yields faults in words."""

from dataclasses import replace
from itertools import pairwise, product

from mapkit.game.units import unit_type
from oracle.flood import Flood
from oracle.lanes import mining_lanes
from oracle.spawn import spawn_px
from oracle.world import Thing, depot_site, grown

LARVA = 35


def pocket_faults(siege):
    """A unit that can walk neither home nor out must be marked `trapped`, and no other may be."""
    for spawn in siege.wall.get("spawns", ()):
        producer, kind = siege.buildings[spawn["building"]], unit_type(spawn["type"])
        if spawn["px"] is None:
            continue
        if kind.id == LARVA:
            births = [(siege.closed, unit_type("zergling"), grown(spawn["px"] * 2, 16))]
        else:
            spots = ((world, spawn_px(world, producer, kind)) for world in (siege.closed, siege.built))
            births = [(world, kind, px * 2) for world, px in spots if px]
        trapped = any(not _gets_anywhere(siege, *birth) for birth in births)
        if trapped != spawn.get("trapped", False):
            yield f"{kind.name} from {producer} is {'' if trapped else 'not '}born into a pocket"
        elif trapped and "spawns_trapped" not in (caveat["code"] for caveat in siege.wall["caveats"]):
            yield f"{kind.name} from {producer} is born into a pocket, without a caveat"


def _gets_anywhere(siege, world, kind, spot):
    """An expansion's depot may be one side of a pocket, so there only its mining lanes count."""
    main = grown(depot_site(siege.protected[0]), 32)
    lanes = [(32 * x + 16, 32 * y + 16) * 2 for base in siege.protected_bases for x, y in mining_lanes(base)]
    return Flood(world, kind, [tuple(spot)]).reaches(main, *lanes, *siege.enemy_sites)


def surely_covered(plug, slack):
    """The part of a plug that is there at all four extremes of its slack, and so at every offset."""
    kind = plug.kind
    smaller = replace(
        kind, left=kind.left - slack, up=kind.up - slack, right=kind.right - slack, down=kind.down - slack
    )
    return Thing(smaller, plug.x, plug.y)


def slack_faults(siege):
    """The wall must hold with every plug off by its slack, all at once."""
    slacks = [entry.get("slack_px", 0) for entry in siege.wall.get("plugs", ())]
    world = siege.built.plus(*map(surely_covered, siege.plugs, slacks))
    if any(slacks) and siege.gets_in(siege.wall["against"], world, hops=True):
        yield f"it opens when its plugs are up to {max(slacks)} px off, which is within their slack"


def lasting_faults(siege, slack):
    """It must hold with the slack and the gas taken, by itself or on rich patches until plugs come."""
    late, added = siege.in_the_late_game()
    late, against = late.without(*siege.plugs), siege.wall["against"]
    plugs = [surely_covered(plug, slack) for plug in siege.plugs]
    if not all(late.plus(*siege.plugs).can_stand(plug) for plug in added):
        yield "a plug for the late game cannot stand"
    if siege.gets_in(against, late.plus(*plugs, *(surely_covered(plug, slack) for plug in added)), hops=True):
        yield f"it opens with {slack} px of slack once the gas is taken and the minerals are gone"
    patches = (patch for base in siege.protected_bases for patch in base["minerals"])
    rich = [Thing.at(patch["type"], patch["px"]) for patch in patches if patch["amount"] >= 1000]
    if added and siege.gets_in(against, late.plus(*plugs, *rich), hops=True):
        yield "it leans on a patch of under 1,000"


def builder_faults(siege, worker):
    """A builder's spot must have room in the finished wall, and be one that no attacker gets to."""
    spots = [tuple(stage["builder_px"]) for stage in siege.wall.get("stages", ()) if stage.get("builder_px")]
    spots += [tuple(spawn["rally_px"]) for spawn in siege.wall.get("spawns", ())[:1] if spawn.get("rally_px")]
    if not spots:
        return
    shut = siege.closed.fenced(siege.fences)
    if not all(shut.can_stand(Thing.at(worker, px)) for px in spots):
        yield "a builder or a rallied unit has no room at its spot"
    if Flood(shut, siege.wall["against"], [px * 2 for px in spots]).reaches(*siege.enemy_sites):
        yield "a builder's spot or a rally point is outside"


def stage_faults(siege, thorough):
    """A stage's plugs must be able to stand, and must keep the enemy out."""
    stages = siege.wall.get("stages", ())
    for stage in stages if thorough else stages[-2:-1]:
        if stage["plugs_needed"] is None:
            continue
        name, world = f"after building {stage['building']}", siege.stages[stage["building"] + 1]
        if stage["plugs_needed"] != len(stage["plugs"]):
            yield f"{name}, {len(stage['plugs'])} plugs are listed for {stage['plugs_needed']}"
        for plug in (Thing.at(entry["type"], entry["px"]) for entry in stage["plugs"]):
            if not world.can_stand(plug):
                yield f"{name}, {plug} cannot stand"
            world = world.plus(plug)
        if siege.gets_in(siege.wall["against"], world, hops=True):
            yield f"{name}, the plugs leave a way in"


def way_out_faults(siege, large_unit, worker):
    """The waypoints must lead from inside to outside in straight walks."""
    points = [tuple(px) for px in siege.wall.get("way_out_px", ())]
    if not points:
        return
    opened, shut = (world.fenced(siege.fences) for world in (siege.opened, siege.closed))
    kind = unit_type(large_unit if siege.gets_out(large_unit, opened) else worker)
    for (x0, y0), (x1, y1) in pairwise(points):
        along = (step / 16 for step in range(17))
        line = [(round(x0 + (x1 - x0) * share), round(y0 + (y1 - y0) * share)) for share in along]
        # Rounding may put a point of a line that grazes a corner one pixel into it.
        nearby = list(product((0, -1, 1), repeat=2))
        if not all(any(opened.can_stand(Thing(kind, x + i, y + j)) for i, j in nearby) for x, y in line):
            yield f"{kind.name} cannot walk straight from {x0},{y0} to {x1},{y1}"
    depots = [grown(depot_site(tile), 32) for tile in siege.protected]
    if not Flood(shut, kind, [points[0] * 2]).reaches(*depots):
        yield "the way out does not start inside"
    if not Flood(shut, kind, [points[-1] * 2]).reaches(*siege.enemy_sites):
        yield "the way out does not end outside"


def tile_faults(siege):
    """No enemy may get onto a tile that is called inside."""
    rows = [
        (32 * x, 32 * y, 32 * (x + length) - 1, 32 * y + 31)
        for x, y, length in siege.wall.get("inside_tiles", ())
    ]
    if rows and Flood(siege.closed, siege.wall["against"], rows).reaches(*siege.enemy_sites):
        yield "an enemy can walk onto a tile that is called inside"
