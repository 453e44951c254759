package mapkit.jbwapi;

import bwapi.Game;
import bwapi.Position;
import bwapi.Race;
import bwapi.TilePosition;
import bwapi.Unit;
import bwapi.UnitType;
import bwapi.WalkPosition;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import mapkit.Area;
import mapkit.BWMap;
import mapkit.BuildStep;
import mapkit.ChokePoint;
import mapkit.Faction;
import mapkit.Layout;
import mapkit.Loaded;
import mapkit.Neutral;
import mapkit.Pixel;
import mapkit.Placement;
import mapkit.Snapshot;
import mapkit.Start;
import mapkit.Tile;
import mapkit.WalkTile;
import mapkit.Wall;

/**
 * The mapkit reader for a JBWAPI bot. Its methods are those of {@link BWMap}, on JBWAPI's types, and they
 * find nothing if the map did not load. The static ones convert what you read from a base, a choke point or a
 * wall.
 */
public final class Mapkit {
    public final Loaded loaded;
    /** Null if the map did not load; `loaded.message` then says why. */
    public final BWMap map;
    private final Game game;

    /** Call this in onStart. */
    public Mapkit(Game game) {
        this(game, Paths.get("bwapi-data/AI/mapkit"), Paths.get("bwapi-data/write"));
    }

    public Mapkit(Game game, Path folder, Path writeFolder) {
        this.game = game;
        loaded = Loaded.load(folder, takeSnapshot(game), writeFolder);
        map = loaded.map;
    }

    public static Snapshot takeSnapshot(Game game) {
        Snapshot snapshot = new Snapshot(game.mapName(), game.mapHash(), game.mapWidth(), game.mapHeight());
        game.getStartLocations().forEach(tile -> snapshot.startLocations.add(fromBwapi(tile)));
        for (Unit unit : game.getStaticNeutralUnits()) {
            snapshot.neutrals.add(new Snapshot.Unit(unit.getID(), unit.getInitialType().id,
                    fromBwapi(unit.getInitialPosition()), unit.getInitialResources()));
        }
        for (int y = 0; y < 4 * snapshot.height; y++) {
            for (int x = 0; x < 4 * snapshot.width; x++) {
                snapshot.walkable[y][x] = game.isWalkable(x, y);
            }
        }
        for (int y = 0; y < snapshot.height; y++) {
            for (int x = 0; x < snapshot.width; x++) {
                snapshot.buildable[y][x] = game.isBuildable(x, y);
                snapshot.groundHeight[y][x] = game.getGroundHeight(x, y);
            }
        }
        return snapshot;
    }

    /**
     * Call this with any unit that is destroyed, and with a neutral that you find gone from where it stood.
     */
    public void onUnitDestroy(Unit unit) {
        if (map != null) {
            map.onNeutralDestroyed(getNeutral(unit));
        }
    }

    public Neutral getNeutral(Unit unit) {
        return map == null || unit == null ? null : map.getNeutral(unit.getID());
    }

    /** Null if the game does not list this neutral. */
    public Unit getUnit(Neutral neutral) {
        return neutral.unitId() < 0 ? null : game.getUnit(neutral.unitId());
    }

    public Start getStart(TilePosition location) {
        return map == null ? null : map.getStart(fromBwapi(location));
    }

    public Wall getWall(TilePosition start, Race race, String name) {
        return map == null ? null : map.getWall(fromBwapi(start), fromBwapi(race), name);
    }

    public Layout getLayout(TilePosition start, Race race) {
        return map == null ? null : map.getLayout(fromBwapi(start), fromBwapi(race));
    }

    public Layout getLayout(TilePosition start, Race race, String name) {
        return map == null ? null : map.getLayout(fromBwapi(start), fromBwapi(race), name);
    }

    public Placement getPlacement(Start start, Race race) {
        return map == null ? null : map.getPlacement(start, fromBwapi(race));
    }

    public Area getArea(Position position) {
        return map == null ? null : map.getArea(fromBwapi(position));
    }

    public Area getArea(WalkPosition position) {
        return getArea(position.toPosition());
    }

    public Area getArea(TilePosition position) {
        return map == null ? null : map.getArea(fromBwapi(position));
    }

    public Area getNearestArea(Position position) {
        return map == null ? null : map.getNearestArea(fromBwapi(position));
    }

    public Area getNearestArea(WalkPosition position) {
        return getNearestArea(position.toPosition());
    }

    public Area getNearestArea(TilePosition position) {
        return map == null ? null : map.getNearestArea(fromBwapi(position));
    }

    public int getAltitude(Position position) {
        return map == null ? 0 : map.getAltitude(fromBwapi(position));
    }

    public int getAltitude(WalkPosition position) {
        return getAltitude(position.toPosition());
    }

    public OptionalInt getGroundDistance(Position from, Position to) {
        return map == null ? OptionalInt.empty() : map.getGroundDistance(fromBwapi(from), fromBwapi(to));
    }

    public Optional<List<ChokePoint>> getPath(Position from, Position to) {
        return map == null ? Optional.empty() : map.getPath(fromBwapi(from), fromBwapi(to));
    }

    /**
     * Gives the step's order to a worker, or to the building at its `builderTile`. False if the game refuses
     * it.
     */
    public static boolean issue(BuildStep step, Unit builder) {
        if (builder == null) {
            return false;
        }
        switch (step.command) {
            case BuildAddon:
                return builder.buildAddon(unitType(step.type));
            case Morph:
                return builder.morph(unitType(step.type));
            default:
                return builder.build(unitType(step.type), toBwapi(step.tile));
        }
    }

    public static UnitType unitType(int id) {
        return UnitType.values()[id];
    }

    public static Position toBwapi(Pixel point) {
        return new Position(point.x, point.y);
    }

    public static WalkPosition toBwapi(WalkTile point) {
        return new WalkPosition(point.x, point.y);
    }

    public static TilePosition toBwapi(Tile point) {
        return new TilePosition(point.x, point.y);
    }

    public static Pixel fromBwapi(Position point) {
        return new Pixel(point.x, point.y);
    }

    public static Tile fromBwapi(TilePosition point) {
        return new Tile(point.x, point.y);
    }

    /** Null for a race that is not known. */
    public static Faction fromBwapi(Race race) {
        return race.id < Faction.values().length ? Faction.values()[race.id] : null;
    }
}
