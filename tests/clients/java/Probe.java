import bwapi.Game;
import bwapi.Position;
import bwapi.Race;
import bwapi.TilePosition;
import bwapi.Unit;
import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mapkit.*;
import mapkit.jbwapi.Mapkit;

/** The Java reader's counterpart to cpp/probe.cpp. */
public final class Probe {
    private static final Gson GSON = new Gson();
    private static Game game;
    private static Mapkit adapter;
    private static BWMap map;
    private static Placement sites;
    private static WallBuilder wallBuilder;

    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            JsonArray a = GSON.fromJson(line, JsonArray.class);
            String question = a.remove(0).getAsString();
            boolean loads = question.equals("load") || question.equals("play");
            try {
                out.println(GSON.toJson(show(loads ? load(question, a)
                                : map == null      ? null
                                                   : ask(question, a))));
            } catch (IllegalStateException refusal) {
                out.println(GSON.toJson(refusal.getMessage()));
            }
        }
    }

    private static Object load(String question, JsonArray a) {
        Path folder = Paths.get(a.get(0).getAsString());
        adapter = null;
        sites = null;
        wallBuilder = null;
        if (question.equals("play")) {
            game = GSON.fromJson(a.get(1), Game.class);
            adapter = new Mapkit(game, folder, Paths.get(a.get(2).getAsString()));
        }
        Loaded loaded = adapter != null ? adapter.loaded : Loaded.load(folder, a.get(1).getAsString());
        map = loaded.map;
        return row(loaded.error == Loaded.Error.None, loaded.error, loaded.message,
                loaded.snapshotPath == null ? "" : loaded.snapshotPath.toString());
    }

    private static Object ask(String question, JsonArray a) {
        switch (question) {
            case "describe":
                return describe();
            case "at":
                return at(pixel(a));
            case "route":
                return route(pixel(a.get(0)), pixel(a.get(1)));
            case "walk":
                return walk(pixel(a.get(0)), pixel(a.get(1)), a.get(2).getAsInt(),
                        Buildings.values()[a.get(3).getAsInt()]);
            case "nearest":
                return row(map.getNearestBase(pixel(a.get(0))), map.getNearestChokePoint(pixel(a.get(0))),
                        indexOf(map.getNearestWall(pixel(a.get(0)), race(a.get(1))), map.walls));
            case "base_wall":
                return indexOf(map.getWall(map.bases.get(a.get(0).getAsInt()), race(a.get(1))), map.walls);
            case "mineral_walks":
                return row(
                        each(map.mineralWalks, w -> row(w.from, w.to, w.click, w.blockingNeutrals, w.push)),
                        each(map.chokePoints, ChokePoint::mineralWalk));
            case "gone":
                return map.neutrals.stream().filter(Neutral::destroyed).collect(Collectors.toList());
            case "frame":
                return playFrame(a);
            case "used":
                return map.isUsed(tile(a));
            case "site":
                sites = sites != null ? sites : map.getPlacement(map.starts.get(0), race(a.get(0)));
                Tile site = sites.nextSite(a.get(1).getAsInt(), map.bases.get(a.get(2).getAsInt()));
                if (site != null && a.get(3).getAsBoolean()) {
                    sites.reserve(a.get(1).getAsInt(), site);
                }
                return site;
            case "release":
                sites.release(a.get(0).getAsInt(), tile(a.get(1)));
                break;
            case "build":
                wallBuilder = new WallBuilder(map, map.walls.get(a.get(0).getAsInt()));
                break;
            case "let_out":
                return wallBuilder.letOut(a.get(0).getAsInt());
            case "let_in":
                return wallBuilder.letIn(a.get(0).getAsInt());
            case "accessible":
                return map.isAccessible(
                        map.areas.get(a.get(0).getAsInt()), map.areas.get(a.get(1).getAsInt()));
            case "wall":
            case "layout":
                return findPlan(question, tile(a.get(0)), a.get(1).getAsInt(), a.get(2).getAsString());
            case "inside":
                return tilesWhere(map.walls.get(a.get(0).getAsInt())::isInside);
            case "place":
                return place(map.getStart(tile(a.get(0))), Race.values()[a.get(1).getAsInt()], a.get(2));
            case "units":
                return each(
                        map.neutrals, neutral -> neutral.unitId() < 0 ? null : adapter.getUnit(neutral).id);
            case "destroy":
                a.forEach(id -> map.onNeutralDestroyed(map.neutrals.get(id.getAsInt())));
                break;
            case "destroy_units":
                a.forEach(id -> adapter.onUnitDestroy(game.getUnit(id.getAsInt())));
                break;
            default:
                map.neutrals.forEach(map::onNeutralDestroyed);
        }
        return each(map.chokePoints, choke -> row(choke.passes(), choke.blocked()));
    }

    private static Object at(Pixel px) {
        WalkTile walk = new WalkTile(px.x >> 3, px.y >> 3);
        Tile tile = new Tile(px.x >> 5, px.y >> 5);
        if (adapter == null) {
            return row(map.getArea(px), map.getArea(walk), map.getArea(tile), map.getNearestArea(px),
                    map.getNearestArea(walk), map.getNearestArea(tile), map.getAltitude(px),
                    map.getAltitude(walk));
        }
        Position position = Mapkit.toBwapi(px);
        return row(adapter.getArea(position), adapter.getArea(Mapkit.toBwapi(walk)),
                adapter.getArea(Mapkit.toBwapi(tile)), adapter.getNearestArea(position),
                adapter.getNearestArea(Mapkit.toBwapi(walk)), adapter.getNearestArea(Mapkit.toBwapi(tile)),
                adapter.getAltitude(position), adapter.getAltitude(Mapkit.toBwapi(walk)));
    }

    private static Object route(Pixel from, Pixel to) {
        if (adapter == null) {
            return row(map.getGroundDistance(from, to), map.getPath(from, to).orElse(null));
        }
        Position one = Mapkit.toBwapi(from);
        Position other = Mapkit.toBwapi(to);
        return row(adapter.getGroundDistance(one, other), adapter.getPath(one, other).orElse(null));
    }

    private static Object walk(Pixel from, Pixel to, int type, Buildings avoid) {
        if (adapter == null) {
            return row(map.getGroundDistance(from, to, type, avoid),
                    map.getPath(from, to, type, avoid).orElse(null), map.getTilePath(from, to, type, avoid));
        }
        Position one = Mapkit.toBwapi(from);
        Position other = Mapkit.toBwapi(to);
        return row(adapter.getGroundDistance(one, other, Mapkit.unitType(type), avoid),
                adapter.getPath(one, other, Mapkit.unitType(type), avoid).orElse(null),
                each(adapter.getTilePath(one, other, Mapkit.unitType(type), avoid), Mapkit::fromBwapi));
    }

    private static Object playFrame(JsonArray a) {
        game.frame = a.get(0).getAsInt();
        game.ore = a.get(1).getAsInt();
        game.vespene = a.get(2).getAsInt();
        game.seen = new ArrayList<>();
        for (JsonArray entry : GSON.fromJson(a.get(3), JsonArray[].class)) {
            Unit unit = new Unit();
            unit.id = entry.get(0).getAsInt();
            unit.type_id = entry.get(1).getAsInt();
            unit.px = GSON.fromJson(entry.get(2), int[].class);
            unit.flags = entry.get(3).getAsString();
            unit.owner = game;
            game.seen.add(unit);
        }
        game.creep = GSON.fromJson(a.get(4), int[][].class);
        game.visible = GSON.fromJson(a.get(5), int[][].class);
        adapter.onFrame();
        if (wallBuilder == null) {
            return null;
        }
        Unit.ORDERS.clear();
        WallBuilder.State state = adapter.update(wallBuilder, unit -> !unit.flags.contains("n"));
        return row(Unit.ORDERS, state, wallBuilder.needs(),
                game.seen.stream()
                        .map(Unit::getID)
                        .filter(wallBuilder::uses)
                        .sorted()
                        .collect(Collectors.toList()));
    }

    private static Object findPlan(String question, Tile tile, int raceId, String name) {
        TilePosition start = Mapkit.toBwapi(tile);
        Race race = Race.values()[raceId];
        if (question.equals("wall")) {
            return indexOf(adapter.getWall(start, race, name), map.walls);
        }
        return indexOf(name.isEmpty() ? adapter.getLayout(start, race) : adapter.getLayout(start, race, name),
                map.layouts);
    }

    private static Object place(Start start, Race race, JsonElement wall) {
        Placement placement = adapter == null ? map.getPlacement(start, Mapkit.fromBwapi(race))
                                              : adapter.getPlacement(start, race);
        if (!wall.isJsonNull()) {
            placement.reserve(map.walls.get(wall.getAsInt()));
        }
        List<Tile> taken = new ArrayList<>();
        for (Tile source; (source = placement.nextSource(tile -> !taken.contains(tile))) != null;) {
            taken.add(source);
        }
        Predicate<Slot> isFree = slot -> !taken.contains(slot.tile);
        for (Slot.Size size : Slot.Size.values()) {
            for (Slot slot; (slot = placement.nextSlot(size, isFree)) != null;) {
                taken.add(slot.tile);
            }
        }
        return row(taken, tilesWhere(placement::isReserved));
    }

    private static Object describe() {
        return row(map.name, map.width, map.height,
                each(map.neutrals, n -> row(n.id, n.type, n.position, n.topLeft, n.initialAmount)),
                each(map.areas, a -> row(a.id, a.top, a.groundHeight, a.chokePoints, a.bases)),
                each(map.chokePoints, Probe::describe), each(map.bases, Probe::describe),
                each(map.starts, Probe::describe),
                each(map.walls,
                        w
                        -> row(describe(w), w.at, w.chokePoints, w.openChokePoints,
                                each(w.upgradeSteps, Probe::describe), each(w.upgradePlugs, Probe::describe),
                                w.bases)),
                each(map.layouts, l -> row(describe(l), l.positions)));
    }

    private static Object describe(ChokePoint c) {
        return row(c.id, c.center, c.ends, c.width, c.areas, c.highArea, c.blockingNeutrals, c.geometry,
                c.length, c.mouths, each(c.blocks, b -> row(b.type, b.against, b.positions)));
    }

    private static Object describe(Base b) {
        return row(b.id, b.location, b.center, b.area, b.starting, b.natural, b.island, b.minerals, b.geysers,
                b.blockingNeutrals, b.chokePoints, b.mineralLine, b.mineralLineCenter, b.fleeMineral,
                byRace(race -> row(b.defenses(race).tiles, b.defenses(race).pylon)),
                byRace(race -> describe(b.slots(race))));
    }

    private static Object describe(Start.Slots pool) {
        return row(each(pool.slots, one -> row(one.tile, one.size, one.addon, one.sources)), pool.sources);
    }

    private static Object describe(Start s) {
        return row(s.location, s.main, s.natural, s.front, s.mainChokes, s.frontChokes, s.expansions,
                s.scoutOrder, each(s.proxySites, p -> row(p.tile, p.pylon, p.groundDistance)),
                each(s.overlordSpots, o -> row(o.position, o.watches)),
                byRace(race -> describe(s.slots(race))), s.mainAreas, s.frontAreas);
    }

    private static Object describe(Plan p) {
        return row(p.name, p.start, p.race, p.status, p.holds(), p.against, each(p.steps, Probe::describe),
                each(p.plugs, Probe::describe), p.wayOut, p.reliesOn, p.assumedGone, p.caveats);
    }

    private static Object describe(Plan.Plug p) {
        return row(p.type, p.position, p.slack);
    }

    private static Object describe(BuildStep s) {
        Unit.ORDERS.clear();
        Mapkit.issue(s, new Unit());
        return row(Unit.ORDERS.get(0).substring(2), s.tile, s.builderTile, s.width, s.height, s.role, s.gate,
                s.liftFirst, s.builderPosition);
    }

    /** A value as the C++ probe prints it: a thing as its id, a point as a pair, an enum as its number. */
    private static Object show(Object value) {
        if (value instanceof List) {
            return each((List<?>) value, Probe::show);
        } else if (value instanceof Point) {
            return row(((Point) value).x, ((Point) value).y);
        } else if (value instanceof Enum) {
            return ((Enum<?>) value).ordinal();
        } else if (value instanceof OptionalInt) {
            return ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null;
        }
        int id = Math.max(idIn(value, Neutral.class, n -> n.id), idIn(value, Area.class, a -> a.id));
        id = Math.max(
                id, Math.max(idIn(value, ChokePoint.class, c -> c.id), idIn(value, Base.class, b -> b.id)));
        return id < 0 ? value : id;
    }

    private static <T> int idIn(Object value, Class<T> type, Function<T, Integer> id) {
        return type.isInstance(value) ? id.apply(type.cast(value)) : -1;
    }

    private static Integer indexOf(Plan plan, List<? extends Plan> plans) {
        return plan == null ? null : plans.indexOf(plan);
    }

    private static List<Tile> tilesWhere(Predicate<Tile> test) {
        List<Tile> tiles = new ArrayList<>();
        for (int index = 0; index < map.width * map.height; index++) {
            tiles.add(new Tile(index % map.width, index / map.width));
        }
        tiles.removeIf(test.negate());
        return tiles;
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    private static <T> List<Object> each(List<T> things, Function<T, Object> convert) {
        return things.stream().map(convert).collect(Collectors.toList());
    }

    private static List<Object> byRace(Function<Faction, Object> convert) {
        return each(Arrays.asList(Faction.values()), convert);
    }

    private static Faction race(JsonElement id) {
        return Faction.values()[id.getAsInt()];
    }

    private static Pixel pixel(JsonElement pair) {
        int[] xy = GSON.fromJson(pair, int[].class);
        return new Pixel(xy[0], xy[1]);
    }

    private static Tile tile(JsonElement pair) {
        return new Tile(pixel(pair).x, pixel(pair).y);
    }
}
