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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mapkit.Area;
import mapkit.BWMap;
import mapkit.Base;
import mapkit.BuildStep;
import mapkit.Buildings;
import mapkit.ChokePoint;
import mapkit.Faction;
import mapkit.Layout;
import mapkit.Loaded;
import mapkit.Neutral;
import mapkit.Pixel;
import mapkit.Placement;
import mapkit.PlayerState;
import mapkit.Snapshot;
import mapkit.Start;
import mapkit.Tile;
import mapkit.UnitState;
import mapkit.WalkTile;
import mapkit.Wall;
import mapkit.WallBuilder;
import mapkit.WallOrder;

/**
 * The mapkit reader for a bot on JBWAPI 1.5 or later. Its `get` methods are those of {@link BWMap}, on
 * JBWAPI's types. The static ones convert what you read from a base, a choke point or a wall.
 */
public final class Mapkit {
    private static final int EGG = 36;
    private static final UnitType[] TYPES = UnitType.values();

    public final Loaded loaded;
    /** If `loaded.error` is not None, it has only the bases, starts and routes. */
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
        map.setCreepTest(tile -> game.hasCreep(tile.x, tile.y));
    }

    public static Snapshot takeSnapshot(Game game) {
        Snapshot snapshot = new Snapshot(game.mapName(), game.mapHash(), game.mapWidth(), game.mapHeight());
        game.getStartLocations().forEach(tile -> snapshot.startLocations.add(fromBwapi(tile)));
        for (Unit unit : game.getStaticNeutralUnits()) {
            snapshot.neutrals.add(new Snapshot.Unit(unit.getID(), unit.getInitialType().ordinal(),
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
     * Call this in onFrame. BWAPI has no event for a building that lifts or lands, or is lost out of sight.
     */
    public void onFrame() {
        for (Unit unit : game.getAllUnits()) {
            if (unit.getType().isBuilding()) {
                map.onUnitUpdate(stateOf(unit, unit.getType()));
            }
        }
        List<Integer> missing = new ArrayList<>();
        map.buildings.values().forEach(building -> lookFor(building.id, building.position, missing));
        for (Neutral neutral : map.neutrals) {
            // Eggs and other units may be cloaked, so not seeing one proves nothing.
            if (!neutral.destroyed() && neutral.unitId() >= 0 && unitType(neutral.type).isBuilding()) {
                lookFor(neutral.unitId(), neutral.position, missing);
            }
        }
        map.onUnitsMissing(missing, game.getFrameCount());
    }

    /** Call this in onUnitDestroy. */
    public void onUnitDestroy(Unit unit) {
        if (unit != null) {
            map.onUnitDestroyed(unit.getID());
        }
    }

    public WallBuilder.State update(WallBuilder builder) {
        return update(builder, unit -> true);
    }

    /**
     * Call this every frame, after `onFrame`. Only the units that pass `mayTake` become builders or plugs.
     */
    public WallBuilder.State update(WallBuilder builder, Predicate<Unit> mayTake) {
        List<UnitState> units = new ArrayList<>();
        for (Unit unit : game.self().getUnits()) {
            // An egg counts as what will hatch, so that it is not asked for again.
            boolean isEgg = unit.getType().ordinal() == EGG;
            UnitState state = stateOf(unit, isEgg ? unit.getBuildType() : unit.getType());
            state.completed &= !isEgg;
            state.available = mayTake.test(unit) || builder.uses(state.id);
            units.add(state);
        }
        units.sort(Comparator.comparingInt(unit -> unit.id));
        builder.update(new PlayerState(
                               game.getFrameCount(), game.self().minerals(), game.self().gas(), units))
                .forEach(this::issue);
        return builder.state();
    }

    public boolean issue(WallOrder order) {
        Unit unit = game.getUnit(order.unitId);
        switch (order.kind) {
            case Hold:
                return unit.holdPosition();
            case Step:
                return issue(order.step, unit);
            case Resume:
                return unit.rightClick(game.getUnit(order.targetId));
            case Lift:
                return unit.lift();
            case Land:
                return unit.land(toBwapi(order.step.tile));
            default:
                return unit.move(toBwapi(order.position), order.kind == WallOrder.Kind.QueueMove);
        }
    }

    private UnitState stateOf(Unit unit, UnitType type) {
        UnitState state = new UnitState(unit.getID(), type.ordinal(), fromBwapi(unit.getPosition()));
        state.own = game.self().equals(unit.getPlayer());
        state.completed = unit.isCompleted();
        state.lifted = unit.isLifted();
        state.idle = unit.isIdle();
        state.holding = unit.isHoldingPosition();
        state.constructing = unit.isConstructing();
        return state;
    }

    private void lookFor(int unitId, Pixel position, List<Integer> missing) {
        Unit unit = game.getUnit(unitId);
        boolean stands = unit != null && unit.exists() && unit.getType().isBuilding();
        if (!stands && game.isVisible(position.x / 32, position.y / 32)) {
            missing.add(unitId);
        }
    }

    public Neutral getNeutral(Unit unit) {
        return unit == null ? null : map.getNeutral(unit.getID());
    }

    /** Null if the game does not list this neutral. */
    public Unit getUnit(Neutral neutral) {
        return neutral.unitId() < 0 ? null : game.getUnit(neutral.unitId());
    }

    public Start getStart(TilePosition location) {
        return map.getStart(fromBwapi(location));
    }

    public Wall getWall(TilePosition start, Race race, String name) {
        return map.getWall(fromBwapi(start), fromBwapi(race), name);
    }

    public Layout getLayout(TilePosition start, Race race) {
        return map.getLayout(fromBwapi(start), fromBwapi(race));
    }

    public Layout getLayout(TilePosition start, Race race, String name) {
        return map.getLayout(fromBwapi(start), fromBwapi(race), name);
    }

    public Placement getPlacement(Start start, Race race) {
        return map.getPlacement(start, fromBwapi(race));
    }

    public Area getArea(Position position) {
        return map.getArea(fromBwapi(position));
    }

    public Area getArea(WalkPosition position) {
        return getArea(position.toPosition());
    }

    public Area getArea(TilePosition position) {
        return map.getArea(fromBwapi(position));
    }

    public Area getNearestArea(Position position) {
        return map.getNearestArea(fromBwapi(position));
    }

    public Area getNearestArea(WalkPosition position) {
        return getNearestArea(position.toPosition());
    }

    public Area getNearestArea(TilePosition position) {
        return map.getNearestArea(fromBwapi(position));
    }

    public int getAltitude(Position position) {
        return map.getAltitude(fromBwapi(position));
    }

    public int getAltitude(WalkPosition position) {
        return getAltitude(position.toPosition());
    }

    public OptionalInt getGroundDistance(Position from, Position to) {
        return map.getGroundDistance(fromBwapi(from), fromBwapi(to));
    }

    public Optional<List<ChokePoint>> getPath(Position from, Position to) {
        return map.getPath(fromBwapi(from), fromBwapi(to));
    }

    public OptionalInt getGroundDistance(Position from, Position to, UnitType type, Buildings avoid) {
        return map.getGroundDistance(fromBwapi(from), fromBwapi(to), type.ordinal(), avoid);
    }

    public Optional<List<ChokePoint>> getPath(Position from, Position to, UnitType type, Buildings avoid) {
        return map.getPath(fromBwapi(from), fromBwapi(to), type.ordinal(), avoid);
    }

    public List<TilePosition> getTilePath(Position from, Position to, UnitType type, Buildings avoid) {
        List<Tile> tiles = map.getTilePath(fromBwapi(from), fromBwapi(to), type.ordinal(), avoid);
        return tiles.stream().map(Mapkit::toBwapi).collect(Collectors.toList());
    }

    public Base getNearestBase(Position position) {
        return map.getNearestBase(fromBwapi(position));
    }

    public ChokePoint getNearestChokePoint(Position position) {
        return map.getNearestChokePoint(fromBwapi(position));
    }

    public Wall getNearestWall(Position position, Race race) {
        return map.getNearestWall(fromBwapi(position), fromBwapi(race));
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
        return TYPES[id];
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
        return race.ordinal() < Faction.values().length ? Faction.values()[race.ordinal()] : null;
    }
}
