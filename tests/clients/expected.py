"""What the probes' `describe` should say, worked out from a map's JSON document."""

from mapkit import unit_type

RACES = ["zerg", "terran", "protoss"]
STATUSES = ["none", "partial", "plugged", "sealed"]
SLOT_SIZES = {"large": (4, 3), "medium": (3, 2), "small": (2, 2)}


def description(document):
    return [
        document["map"]["name"],
        *document["map"]["size_tiles"],
        [values(neutral, "id type_id px tile amount") for neutral in document["neutrals"]],
        [values(area, "id px height chokes bases") for area in document["areas"]],
        [_choke(document, choke) for choke in document["chokes"]],
        [_base(document, base) for base in document["bases"]],
        [_start(document, start) for start in document["starts"]],
        [_wall(document, wall) for wall in document.get("walls", [])],
        [
            [_plan(layout, layout["wall_status"]), [spot["px"] for spot in layout["positions"]]]
            for layout in document.get("layouts", [])
        ],
    ]


def values(entry, keys):
    return [entry[key] for key in keys.split()]


def ids(neutrals):
    return [neutral["id"] for neutral in neutrals]


def entry_with(entries, key, value):
    return next((entry for entry in entries if entry[key] == value), {})


def _spots(document, kind, key, value):
    return entry_with(document.get("spots", {}).get(kind, []), key, value)


def _choke(document, choke):
    spots = _spots(document, "chokes", "choke", choke["id"])
    return [
        *values(choke, "id px ends_px width_px areas"),
        choke["ramp"] and choke["ramp"]["high_area"],
        ids(choke["blocked_by"]),
        document["runtime"]["chokes"][choke["id"]]["walk_tiles"] if "runtime" in document else [],
        spots.get("length_px", 0),
        spots.get("mouths_px", []),
        [values(block, "type_id against_id px") for block in spots.get("blocks", [])],
    ]


def _base(document, base):
    spots = _spots(document, "bases", "base", base["id"])
    defenses = [entry_with(spots.get("defenses", []), "race", race) for race in RACES]
    return [
        *values(base, "id tile px area start"),
        any(start["natural"] == base["id"] for start in document["starts"]),
        bool(base["island"]),
        *map(ids, values(base, "minerals geysers blocked_by")),
        spots.get("chokes", []),
        spots.get("mineral_line_tiles", []),
        spots.get("mineral_line_px"),
        entry_with(base["minerals"], "px", spots.get("flee_px")).get("id"),
        [[sites.get("tiles", []), sites.get("pylon_tile")] for sites in defenses],
        _pools(_spots(document, "starts", "start_tile", base["tile"]) or spots),
    ]


def _start(document, start):
    spots = _spots(document, "starts", "start_tile", start["tile"])
    return [
        *values(start, "tile base natural front main_chokes front_chokes expansions"),
        spots.get("scout_order", []),
        [values(site, "tile pylon_tile ground_px") for site in spots.get("proxy_sites", [])],
        [values(spot, "px watches") for spot in spots.get("overlord_spots", [])],
        _pools(spots),
        start.get("main_areas", []),
        start.get("front_areas", []),
    ]


def _pools(spots):
    return [_slots(entry_with(spots.get("slots", []), "race", race)) for race in RACES]


def _slots(pool):
    sources = pool.get("source_tiles", [])
    slots = [
        [slot["tile"], size, slot["addon"], [sources[index] for index in slot["sources"]]]
        for size, key in enumerate(SLOT_SIZES)
        for slot in pool.get(key, [])
    ]
    return [slots, sources]


def _plan(plan, status):
    return [
        plan.get("name") or "",
        plan["start_tile"],
        RACES.index(plan["race"]),
        STATUSES.index(status),
        status in ("sealed", "plugged"),
        plan["against_id"],
        _steps(plan),
        _plugs(plan),
        plan.get("way_out_px", []),
        ids(plan["relies_on"]),
        ids(plan.get("assumed_gone", [])),
        [caveat["code"] for caveat in plan["caveats"]],
    ]


def _wall(document, wall):
    upgrade = wall.get("upgrade") or {"buildings": [], "plugs": []}
    place = wall["at"], wall["chokes"], wall.get("open_chokes", [])
    bases = [entry_with(document["bases"], "tile", tile)["id"] for tile in wall["protects_tiles"]]
    return [_plan(wall, wall["status"]), *place, _steps(upgrade), _plugs(upgrade), bases]


def _plugs(plan):
    return [[plug["type_id"], plug["px"], plug.get("slack_px") or 0] for plug in plan["plugs"]]


def _steps(plan):
    lifts = {stage["building"] for stage in plan.get("stages", []) if stage["lift_first"]}
    lifts.update(plan.get("lift_first", []))
    stands = {stage["building"]: stage.get("builder_px") for stage in plan.get("stages", [])}
    return [
        [*step, index == plan.get("gate"), index in lifts, stands.get(index)]
        for index, building in enumerate(plan["buildings"])
        for step in _orders(building)
    ]


def _orders(building):
    kind, (x, y) = unit_type(building["type"]), building["tile"]

    def step(order, builder_tile=(x, y)):
        return [order, [x, y], list(builder_tile), *kind.size_tiles, building["role"]]

    if kind.short_name in ("sunken_colony", "spore_colony"):
        return [step(f"build {unit_type('creep_colony').id} {x},{y}"), step(f"morph {kind.id}")]
    if kind.short_name in ("lair", "hive", "greater_spire"):
        return [step(f"morph {kind.id}")]
    if kind.is_addon:
        return [step(f"buildAddon {kind.id}", (x - 4, y - 1))]
    return [step(f"build {kind.id} {x},{y}")]
