import bwapi.*;
import java.util.Comparator;
import java.util.stream.Stream;
import mapkit.Placement;
import mapkit.Tile;
import mapkit.Wall;
import mapkit.WallBuilder;
import mapkit.jbwapi.Mapkit;

/** A JBWAPI bot of any race. It mines, builds and closes its wall, and then sends a worker out through it. */
public final class WallBot extends DefaultBWListener {
    private final BWClient client = new BWClient(this);
    private Game game;
    private Player self;
    private Mapkit mapkit;
    private WallBuilder builder;
    private Placement placement;
    private Unit scout;

    public static void main(String[] arguments) {
        new WallBot().client.startGame();
    }

    @Override
    public void onStart() {
        game = client.getGame();
        self = game.self();
        mapkit = new Mapkit(game);
        System.err.println(mapkit.loaded.message);
        Wall wall = mapkit.getWall(self.getStartLocation(), self.getRace(), "main");
        builder = wall == null ? null : new WallBuilder(mapkit.map, wall);
        scout = null;
        if (wall != null) {
            placement = mapkit.map.getPlacement(mapkit.map.getStart(wall.start), wall.race);
            placement.reserve(wall);
        }
    }

    @Override
    public void onUnitDestroy(Unit unit) {
        mapkit.onUnitDestroy(unit);
    }

    @Override
    public void onFrame() {
        mapkit.onFrame();
        if (builder == null) return;
        WallBuilder.State state = mapkit.update(builder, unit -> !unit.isGatheringGas());
        if (game.getFrameCount() % 12 != 0) return;
        if (state == WallBuilder.State.Closed && scout == null && (scout = miner()) != null)
            builder.letOut(scout.getID());
        UnitType supply = self.getRace().getSupplyProvider(), worker = self.getRace().getWorker();
        boolean lacksSupply = self.supplyUsed() + 4 > self.supplyTotal();
        if (lacksSupply && self.incompleteUnitCount(supply) == 0 && builder.nextStep() == null) make(supply);
        else if (self.allUnitCount(worker) < 7) make(worker);
        else if (!builder.needs().isEmpty()) make(Mapkit.unitType(builder.needs().get(0)));
        free().filter(unit -> unit.getType().isWorker() && unit.isIdle())
                .forEach(unit -> unit.gather(game.getClosestUnit(home(),  UnitFilter.IsMineralField)));
        if (free().filter(Unit::isGatheringGas).count() < 2 && miner() != null)
            free().filter(unit -> unit.getType().isRefinery()).findFirst().ifPresent(miner()::gather);
    }

    private Stream<Unit> free() {
        return self.getUnits().stream()
                .filter(unit -> unit.isCompleted() && unit != scout && !builder.uses(unit.getID()));
    }

    private Position home() {
        return self.getStartLocation().toPosition().add(new Position(64, 48));
    }

    /** The one nearest to the depot, since the others may be shut in between the patches. */
    private Unit miner() {
        Comparator<Unit> nearest = Comparator.comparingInt(unit -> unit.getDistance(home()));
        return free().filter(Unit::isGatheringMinerals).min(nearest).orElse(null);
    }

    /** Makes a unit or a building, or else the first thing that it needs. */
    private boolean make(UnitType type) {
        for (UnitType required : type.requiredUnits().keySet())
            if (required.isBuilding() && self.allUnitCount(required) == 0) return make(required);
        UnitType refinery = self.getRace().getRefinery();
        if (type.gasPrice() > self.gas() && self.allUnitCount(refinery) == 0) return make(refinery);
        boolean once = type.isBuilding() || type.supplyProvided() > 0;
        if (once && self.getUnits().stream().anyMatch(unit -> unit.getBuildType() == type)) return true;
        if (!type.isBuilding()) return free().anyMatch(unit -> !unit.isTraining() && unit.train(type));
        Tile site = placement.nextSite(type.ordinal());
        UnitType source = type.requiresPsi() ? UnitType.Protoss_Pylon : UnitType.Zerg_Creep_Colony;
        if (site == null) return type != source && self.incompleteUnitCount(source) == 0 && make(source);
        if (miner() == null || !game.canMake(type)) return false;
        return miner().build(type, Mapkit.toBwapi(site)) || miner().move(Mapkit.toBwapi(site).toPosition());
    }
}
