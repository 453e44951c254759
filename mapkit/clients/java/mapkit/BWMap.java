package mapkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Predicate;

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
    /** These include the walls that do not hold. */
    public final List<Wall> walls;
    public final List<Layout> layouts;

    private final List<String> parts;
    private final short[] areaByCell;
    private final short[] nearestAreaByCell;
    private final short[] clearanceByCell;
    private final short[] zoneByCell;
    private final Routes routes;
    private Groups groups;

    BWMap(Value document) {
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

        int cells = 16 * width * height;
        boolean exact = has("runtime");
        routes = exact ? new Routes(tables, this) : null;
        areaByCell = exact ? new Packed(tables.at("area")).runs(cells, areas.size()) : areasByTile(document);
        nearestAreaByCell = exact ? new Packed(tables.at("nearest_area")).runs(cells, areas.size()) : null;
        clearanceByCell = exact ? new Packed(tables.at("clearance")).slopes(cells) : null;
        zoneByCell = exact ? new Packed(tables.at("zone")).runs(cells, routes.waypoints.size()) : null;
        refreshChokePoints();
    }

    /** Whether `analyze` wrote this part, such as "runtime", "spots", "walls" or "layouts". */
    public boolean has(String part) {
        return parts.contains(part);
    }

    /** Null if nobody can start there. */
    public Start getStart(Tile location) {
        return first(starts, start -> start.location.equals(location));
    }

    /**
     * The wall with this name from `analyze --config`, or else the first at "main" or "front".
     * Null unless it holds, so that a wall with an exit left open is never taken for a closed one.
     */
    public Wall getWall(Tile start, Faction race, String wallName) {
        Predicate<Wall> ours = wall -> wall.start.equals(start) && wall.race == race;
        Wall named = first(walls, ours.and(wall -> wall.name.equals(wallName)));
        Wall found = named != null ? named : first(walls, ours.and(wall -> wall.at.equals(wallName)));
        return found != null && found.holds() ? found : null;
    }

    /** The race's first layout, or null. Its `status` and `holds()` are those of its wall. */
    public Layout getLayout(Tile start, Faction race) {
        return first(layouts, layout -> layout.start.equals(start) && layout.race == race);
    }

    public Layout getLayout(Tile start, Faction race, String layoutName) {
        return first(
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

    // The rest of the questions need the runtime part. Without it they answer as for a position off the map.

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

    /** A worker's walk in pixels, or nothing if it has no way. Players' buildings do not count. */
    public OptionalInt getGroundDistance(Pixel from, Pixel to) {
        if (!connects(from, to)) {
            return OptionalInt.empty();
        }
        return OptionalInt.of((int) Math.round(routes.walk(from, zoneOf(from), to, zoneOf(to))));
    }

    /** The choke points on that walk, in order. */
    public Optional<List<ChokePoint>> getPath(Pixel from, Pixel to) {
        return connects(from, to) ? Optional.of(routes.chokesBetween(zoneOf(from), zoneOf(to)))
                                  : Optional.empty();
    }

    /** The neutral that the game's unit with this id is, or null. */
    public Neutral getNeutral(int unitId) {
        return unitId < 0 ? null : first(neutrals, neutral -> neutral.unitId == unitId);
    }

    /**
     * Brings choke points, distances and paths up to date. Null, or a neutral that has already gone, is
     * ignored.
     */
    public void onNeutralDestroyed(Neutral neutral) {
        if (neutral == null || neutral.destroyed) {
            return;
        }
        neutral.destroyed = true;
        if (routes != null) {
            routes.openClearedLinks();
        }
        refreshChokePoints();
    }

    static <T> T first(List<T> things, Predicate<T> test) {
        return things.stream().filter(test).findFirst().orElse(null);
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

    private boolean connects(Pixel from, Pixel to) {
        return routes != null && routes.connects(zoneOf(from), zoneOf(to));
    }

    private void refreshChokePoints() {
        groups = new Groups();
        for (ChokePoint choke : chokePoints) {
            choke.refresh();
            if (!choke.blocked()) {
                groups.join(choke.areas.get(0).id, choke.areas.get(1).id);
            }
        }
    }
}
