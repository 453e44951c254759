package mapkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One map. Get it from {@link Loaded#load}. A position off the map has no area, no altitude and no route. */
public final class BWMap {
    public final String name;
    /** In tiles. */
    public final int width;
    public final int height;
    /** In these four, an element's `id` is its index. */
    public final List<Neutral> neutrals;
    public final List<Area> areas;
    public final List<ChokePoint> chokePoints;
    public final List<Base> bases;
    public final List<Start> starts;
    public final List<MineralWalk> mineralWalks;
    /** These include the walls that do not hold. */
    public final List<Wall> walls;
    public final List<Layout> layouts;
    /** Every player's buildings that stand on the ground, as last seen, by unit id. */
    public final Map<Integer, UnitState> buildings;

    private final List<String> parts;
    private final short[] areaByCell;
    private final short[] nearestAreaByCell;
    private final short[] clearanceByCell;
    private final short[] zoneByCell;
    private final Routes routes;
    private final Pathfinder pathfinder;
    private final Standing standing = new Standing();
    /** The frame, by unit id. */
    private final Map<Integer, Integer> missingSince = new HashMap<>();
    private Groups groups;

    /** `game` is null outside a game. */
    BWMap(Value document, Snapshot game) {
        name = document.at("map").at("name").text();
        width = document.at("map").at("size_tiles").at(0).integer(1, 256);
        height = document.at("map").at("size_tiles").at(1).integer(1, 256);
        parts = document.at("parts").each(Value::text);
        Value tables = part(document, "runtime");
        Value spots = part(document, "spots");

        neutrals = numbered(document.at("neutrals"), Neutral::new);
        areas = numbered(document.at("areas"), Area::new);
        chokePoints = numbered(document.at("chokes"), (id, entry) -> {
            Value narrow = spots.optionalAt("chokes").find("choke", choke -> choke.integer() == id);
            return new ChokePoint(id, entry, entryOf(tables, "chokes", id), narrow, this);
        });
        bases = numbered(document.at("bases"),
                (id, entry) -> new Base(id, entry, document.at("starts"), entryOf(spots, "bases", id), this));
        starts = numbered(
                document.at("starts"), (id, entry) -> new Start(entry, entryOf(spots, "starts", id), this));
        walls = part(document, "walls").each(entry -> new Wall(entry, document.at("starts").at(0), this));
        layouts = part(document, "layouts").each(entry -> new Layout(entry, this));
        areas.forEach(area -> area.link(document.at("areas").at(area.id), this));
        List<MineralWalk> walks = new ArrayList<>();
        for (Value feature : Lists.those(document.optionalAt("features").each(one -> one),
                     one -> one.at("kind").text().equals("mineral_walk"))) {
            walks.addAll(feature.at("walks").each(walk -> new MineralWalk(walk, feature, this)));
        }
        mineralWalks = Collections.unmodifiableList(walks);
        buildings = Collections.unmodifiableMap(standing.byId);

        int cells = 16 * width * height;
        boolean exact = has("runtime");
        routes = exact ? new Routes(tables, this) : null;
        areaByCell = exact      ? new Packed(tables.at("area")).runs(cells, areas.size())
                : has("chokes") ? areasByTile(document)
                                : null;
        nearestAreaByCell = exact ? new Packed(tables.at("nearest_area")).runs(cells, areas.size()) : null;
        clearanceByCell = exact ? new Packed(tables.at("clearance")).slopes(cells) : null;
        zoneByCell = exact ? new Packed(tables.at("zone")).runs(cells, routes.waypoints.size()) : null;
        pathfinder = new Pathfinder(width, height);
        if (exact) {
            pathfinder.ground.setTerrain((x, y) -> clearanceByCell[4 * width * y + x]);
        } else if (game != null && game.width == width && game.height == height) {
            pathfinder.ground.setTerrain((x, y) -> game.walkable[y][x] ? 1 : 0);
        }
        if (game != null) {
            game.findUnits(this);
        }
        placeNeutrals();
    }

    /**
     * Whether the map has this part, such as "chokes", "walls", "layouts", "spots" or "runtime".
     * A map that was worked out from the game has only "bases".
     */
    public boolean has(String part) {
        return parts.contains(part);
    }

    /** Null if nobody can start there. */
    public Start getStart(Tile location) {
        return Lists.first(starts, start -> start.location.equals(location));
    }

    /**
     * A wall with this name from `analyze --config`, or else one at "main" or "front": the first of those
     * that need the fewest neutrals removed. Null unless it holds, so that a wall with an exit left open is
     * never taken for a closed one.
     */
    public Wall getWall(Tile start, Faction race, String wallName) {
        Predicate<Wall> ours = wall -> wall.start.equals(start) && wall.race == race;
        boolean isName = Lists.any(walls, ours.and(wall -> wall.name.equals(wallName)));
        Predicate<Wall> fits = ours.and(Wall::holds).and(w -> (isName ? w.name : w.at).equals(wallName));
        return Lists.cheapest(walls, wall -> fits.test(wall) ? wall.assumedGone.size() : Lists.NEVER);
    }

    /**
     * Of the walls that hold and protect this base, the one that needs the fewest neutrals removed, and
     * then has the fewest other bases behind it. Null if there is none.
     */
    public Wall getWall(Base base, Faction race) {
        Predicate<Wall> fits = wall -> wall.race == race && wall.holds() && wall.bases.contains(base);
        return Lists.cheapest(
                walls, w -> fits.test(w) ? w.assumedGone.size() * bases.size() + w.bases.size() : Lists.NEVER);
    }

    /** The nearest for a worker to walk to, or else the nearest by air. Null if the map has none. */
    public Base getNearestBase(Pixel position) {
        return Lists.cheapest(bases, base -> remoteness(base.center, position));
    }

    public ChokePoint getNearestChokePoint(Pixel position) {
        return Lists.cheapest(chokePoints, choke -> remoteness(choke.center, position));
    }

    public Wall getNearestWall(Pixel position, Faction race) {
        return Lists.cheapest(walls,
                wall -> wall.race == race && wall.holds() ? remoteness(wall.center, position) : Lists.NEVER);
    }

    /** The race's first layout, or null. Its `status` and `holds()` are those of its wall. */
    public Layout getLayout(Tile start, Faction race) {
        return Lists.first(layouts, layout -> layout.start.equals(start) && layout.race == race);
    }

    public Layout getLayout(Tile start, Faction race, String layoutName) {
        return Lists.first(
                layouts, one -> one.start.equals(start) && one.race == race && one.name.equals(layoutName));
    }

    public Placement getPlacement(Start start, Faction race) {
        return new Placement(this, start, race);
    }

    /** Null on unwalkable ground. Without the runtime part, the answer is that of the whole tile. */
    public Area getArea(Pixel position) {
        return areaIn(areaByCell, cellOf(position, 1));
    }

    public Area getArea(WalkTile position) {
        return areaIn(areaByCell, cellOf(position, 8));
    }

    /** The area that holds most of the tile. */
    public Area getArea(Tile position) {
        int corner = cellOf(position, 32);
        List<Area> cells = new ArrayList<>();
        for (int cell = 0; corner >= 0 && cell < 16; cell++) {
            cells.add(areaIn(areaByCell, corner + cell / 4 * 4 * width + cell % 4));
        }
        return cells.stream()
                .filter(Objects::nonNull)
                .distinct()
                .max(Comparator.comparingInt(area -> Collections.frequency(cells, area)))
                .orElse(null);
    }

    /** Whether a zergling can get from one area to the other now. */
    public boolean isAccessible(Area from, Area to) {
        return from != null && to != null && groups.together(from.id, to.id);
    }

    // Nearest areas and altitudes need the runtime part. Without it they answer as for a position off the
    // map.

    public Area getNearestArea(Pixel position) {
        return areaIn(nearestAreaByCell, cellOf(position, 1));
    }

    public Area getNearestArea(WalkTile position) {
        return areaIn(nearestAreaByCell, cellOf(position, 8));
    }

    public Area getNearestArea(Tile position) {
        Area area = getArea(position);
        int corner = cellOf(position, 32);
        return area != null || corner < 0 ? area : areaIn(nearestAreaByCell, corner + 2 * 4 * width + 2);
    }

    /**
     * Pixels to the nearest unwalkable walk tile or the map's edge, to the nearest 8. Neutrals do not count.
     */
    public int getAltitude(Pixel position) {
        return 8 * Math.max(valueIn(clearanceByCell, cellOf(position, 1)), 0);
    }

    public int getAltitude(WalkTile position) {
        return 8 * Math.max(valueIn(clearanceByCell, cellOf(position, 8)), 0);
    }

    // Routes are empty where there is no way. Outside a game they need the runtime part, and throw
    // IllegalStateException without it. On a map that has no "chokes", `getPath` lists none.

    /** A worker's walk in pixels, from a table. Players' buildings do not count. */
    public OptionalInt getGroundDistance(Pixel from, Pixel to) {
        if (routes == null) {
            return getGroundDistance(from, to, Kind.SCV);
        }
        if (!routes.connects(zoneOf(from), zoneOf(to))) {
            return OptionalInt.empty();
        }
        return OptionalInt.of((int) Math.round(routes.walk(from, zoneOf(from), to, zoneOf(to))));
    }

    /** The choke points on that walk, in order. */
    public Optional<List<ChokePoint>> getPath(Pixel from, Pixel to) {
        if (routes == null) {
            return getPath(from, to, Kind.SCV);
        }
        boolean connects = routes.connects(zoneOf(from), zoneOf(to));
        return connects ? Optional.of(routes.chokesBetween(zoneOf(from), zoneOf(to))) : Optional.empty();
    }

    public OptionalInt getGroundDistance(Pixel from, Pixel to, int type) {
        return getGroundDistance(from, to, type, Buildings.Ignore);
    }

    /**
     * With a unit type there is a search, between the nearest places to `from` and `to` where it can stand.
     */
    public OptionalInt getGroundDistance(Pixel from, Pixel to, int type, Buildings avoid) {
        return pathfinder.distance(from, to, type, avoid);
    }

    /**
     * A place where the unit can stand in each tile on its way. Each tile shares a side with the one before.
     */
    public List<Pixel> getWaypoints(Pixel from, Pixel to, int type, Buildings avoid) {
        return pathfinder.route(from, to, type, avoid);
    }

    public List<Tile> getTilePath(Pixel from, Pixel to, int type, Buildings avoid) {
        return getWaypoints(from, to, type, avoid).stream().map(Pixel::tile).collect(Collectors.toList());
    }

    public Optional<List<ChokePoint>> getPath(Pixel from, Pixel to, int type) {
        return getPath(from, to, type, Buildings.Ignore);
    }

    public Optional<List<ChokePoint>> getPath(Pixel from, Pixel to, int type, Buildings avoid) {
        List<Pixel> places = getWaypoints(from, to, type, avoid);
        List<ChokePoint> chokes = new ArrayList<>();
        Area area = null;
        for (Pixel place : places) {
            Area next = Kind.of(type).has(Kind.Trait.Flies) ? null : getArea(place);
            if (area != null && next != null && next != area) {
                Pathfinder.chokesAtStep(area, next, place).forEach(choke -> Routes.cross(chokes, choke));
            }
            area = next == null ? area : next;
        }
        return places.isEmpty() ? Optional.empty() : Optional.of(chokes);
    }

    /** The neutral that the game's unit with this id is, or null. */
    public Neutral getNeutral(int unitId) {
        return unitId < 0 ? null : Lists.first(neutrals, neutral -> neutral.unitId == unitId);
    }

    public boolean isUsed(Tile tile) {
        return isUsed(tile, 1, 1);
    }

    /** Whether a building or a neutral stands on any of these tiles now. */
    public boolean isUsed(Tile tile, int tilesWide, int tilesHigh) {
        Box tiles = new Box(edgeOf(tile.x), edgeOf(tile.y), edgeOf((long) tile.x + tilesWide) - 1,
                edgeOf((long) tile.y + tilesHigh) - 1);
        return standing.covers(tiles)
                || Lists.any(neutrals, one -> !one.destroyed && one.box().overlaps(tiles));
    }

    /** Whether a building at this tile has the power or the creep that it needs now, or the lack of creep. */
    public boolean supports(int type, Tile tile) {
        Kind kind = Kind.of(type);
        if (kind.has(Kind.Trait.GasBuilding) || Kind.servesAs(type, Kind.HATCHERY)) {
            return true;
        }
        for (int cell = 0; cell < kind.width * kind.height; cell++) {
            Tile under = new Tile(tile.x + cell % kind.width, tile.y + cell / kind.width);
            if (standing.hasCreep(under) != kind.has(Kind.Trait.NeedsCreep)) {
                return false;
            }
        }
        return !kind.has(Kind.Trait.NeedsPower) || standing.powers(kind.centerAt(tile));
    }

    /**
     * Creep takes minutes to spread, so the adapter asks the game. Without a test, it is taken to have
     * spread.
     */
    public void setCreepTest(Predicate<Tile> test) {
        standing.creepTest = test;
    }

    /**
     * Call this when a building is begun, finished, morphed, lifted, landed or seen. It ignores other units.
     */
    public void onUnitUpdate(UnitState unit) {
        Neutral neutral = getNeutral(unit.id);
        if (neutral != null && unit.type == Kind.GEYSER) {
            leaveGeyser(neutral);
        }
        boolean isNeutral = neutral != null && Kind.asReported(unit.type) == Kind.asReported(neutral.type);
        if (isNeutral || unit.lifted || !unit.kind().isBuilding()) {
            removeBuilding(unit.id);
            return;
        }
        if (!buildings.containsKey(unit.id) || !buildings.get(unit.id).box().isSameAs(unit.box())) {
            removeBuilding(unit.id);
            pathfinder.change(unit.box(), true, true);
        }
        standing.byId.put(unit.id, unit);
    }

    /**
     * Call this every frame with the buildings and neutrals whose place you see empty. The game shows a unit
     * a little after its tile, so they count as destroyed only once they have been missing for half a second.
     */
    public void onUnitsMissing(List<Integer> unitIds, int frame) {
        missingSince.keySet().retainAll(unitIds);
        for (int id : unitIds) {
            if (frame - missingSince.computeIfAbsent(id, unused -> frame) >= 12) {
                onUnitDestroyed(id);
            }
        }
    }

    /** Call this when any unit is destroyed. */
    public void onUnitDestroyed(int unitId) {
        removeBuilding(unitId);
        onNeutralDestroyed(getNeutral(unitId));
    }

    /** Brings choke points, distances and paths up to date. Ignores null, and a neutral that has gone. */
    public void onNeutralDestroyed(Neutral neutral) {
        if (neutral == null || neutral.destroyed) {
            return;
        }
        leaveGeyser(neutral);
        if (!neutral.isGeyser()) {
            remove(neutral);
        }
    }

    double remoteness(Pixel from, Pixel to) {
        OptionalInt walk = pathfinder.ground.hasTerrain() ? getGroundDistance(from, to) : OptionalInt.empty();
        return walk.isPresent() ? walk.getAsInt() : Routes.NO_WAY + from.distanceTo(to);
    }

    /** In pixels, and bounded so that nothing overflows. */
    private static int edgeOf(long tile) {
        return (int) Math.max(-9999, Math.min(32 * tile, 9999));
    }

    private void removeBuilding(int unitId) {
        UnitState known = standing.byId.remove(unitId);
        if (known != null) {
            pathfinder.change(known.box(), true, false);
        }
    }

    private void remove(Neutral neutral) {
        neutral.destroyed = true;
        if (neutral.blocks) {
            pathfinder.change(neutral.box(), false, false);
        }
        if (routes != null) {
            routes.openClearedLinks();
        }
        refreshChokePoints();
    }

    private void leaveGeyser(Neutral neutral) {
        if (Kind.of(neutral.type).has(Kind.Trait.GasBuilding)) {
            neutral.type = Kind.GEYSER;
            pathfinder.change(neutral.box(), false, true);
        }
    }

    /** The game removes what stands on a start that is played. */
    private void placeNeutrals() {
        Lists.those(neutrals, one -> one.blocks).forEach(one -> pathfinder.change(one.box(), false, true));
        for (Neutral neutral : neutrals) {
            if (neutral.unitId < 0
                    && Lists.any(
                            starts, start -> neutral.box().overlaps(Box.ofTiles(start.location, 4, 3)))) {
                remove(neutral);
            }
        }
        refreshChokePoints();
    }

    private Value part(Value document, String part) {
        Value.require(!has(part) || !document.at(part).isNull(), part + " is missing");
        return has(part) ? document.at(part) : new Value(null);
    }

    private static Value entryOf(Value part, String key, int index) {
        return part.isNull() ? part : part.at(key).at(index);
    }

    private static <T> List<T> numbered(Value entries, BiFunction<Integer, Value, T> read) {
        List<T> things = new ArrayList<>();
        for (int id = 0; id < entries.size(); id++) {
            things.add(read.apply(id, entries.at(id)));
        }
        return Collections.unmodifiableList(things);
    }

    private short[] areasByTile(Value document) {
        Value rows = document.at("area_by_tile");
        short[] grid = new short[16 * width * height];
        for (int cell = 0; cell < grid.length; cell += 4) {
            int id = rows.at(cell / (16 * width)).at(cell / 4 % width).integer(-1, areas.size() - 1);
            Arrays.fill(grid, cell, cell + 4, (short) id);
        }
        return grid;
    }

    /** The index of the walk tile at a point whose unit is `scale` pixels, or -1 off the map. */
    private int cellOf(Point point, int scale) {
        if (point.x < 0 || point.y < 0 || point.x >= width * 32 / scale || point.y >= height * 32 / scale) {
            return -1;
        }
        return point.y * scale / 8 * 4 * width + point.x * scale / 8;
    }

    private static int valueIn(short[] grid, int cell) {
        return cell < 0 || grid == null ? -1 : grid[cell];
    }

    private Area areaIn(short[] grid, int cell) {
        int id = valueIn(grid, cell);
        return id < 0 ? null : areas.get(id);
    }

    private int zoneOf(Pixel position) {
        return valueIn(zoneByCell, cellOf(position, 1));
    }

    private void refreshChokePoints() {
        groups = new Groups();
        for (ChokePoint choke : chokePoints) {
            choke.refresh(mineralWalks);
            if (!choke.blocked()) {
                groups.join(choke.areas.get(0).id, choke.areas.get(1).id);
            }
        }
    }
}
