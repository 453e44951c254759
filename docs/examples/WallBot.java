import bwapi.BWClient;
import bwapi.DefaultBWListener;
import bwapi.Game;
import bwapi.TilePosition;
import bwapi.Unit;
import bwapi.UnitFilter;
import mapkit.BuildStep;
import mapkit.Tile;
import mapkit.Wall;
import mapkit.jbwapi.Mapkit;

/** A JBWAPI bot that mines, builds its wall and does nothing else. It plays terran. */
public final class WallBot extends DefaultBWListener {
    private final BWClient client = new BWClient(this);
    private Game game;
    private Mapkit mapkit;
    private Wall wall;
    private Unit worker;

    public static void main(String[] arguments) {
        new WallBot().client.startGame();
    }

    @Override
    public void onStart() {
        game = client.getGame();
        mapkit = new Mapkit(game);
        if (mapkit.map == null) {
            System.err.println(mapkit.loaded.message);
        }
        wall = mapkit.getWall(game.self().getStartLocation(), game.self().getRace(), "main");
        worker = null;
    }

    @Override
    public void onUnitDestroy(Unit unit) {
        mapkit.onUnitDestroy(unit);
    }

    @Override
    public void onFrame() {
        if (game.getFrameCount() % 24 != 0) {
            return;
        }
        for (Unit unit : game.self().getUnits()) {
            if (unit.getType().isWorker() && (worker == null || !worker.exists())) {
                worker = unit;
            } else if (unit.getType().isWorker() && unit != worker && unit.isIdle()) {
                unit.gather(game.getClosestUnit(unit.getPosition(), UnitFilter.IsMineralField));
            }
        }
        if (wall != null && worker != null && !worker.isConstructing()) {
            // The first step whose building is missing, so that a lost one is built again.
            wall.steps.stream()
                    .filter(step -> ownBuildingAt(step.tile) == null)
                    .findFirst()
                    .ifPresent(this::build);
        }
    }

    private void build(BuildStep step) {
        boolean byWorker = step.command == BuildStep.Command.Build;
        // The game refuses a site that is unexplored, so the worker waits there.
        if (!Mapkit.issue(step, byWorker ? worker : ownBuildingAt(step.builderTile))) {
            worker.move(Mapkit.toBwapi(step.tile).add(new TilePosition(1, 1)).toPosition());
        }
    }

    private Unit ownBuildingAt(Tile tile) {
        for (Unit unit : game.self().getUnits()) {
            if (unit.getType().isBuilding() && unit.getTilePosition().equals(Mapkit.toBwapi(tile))) {
                return unit;
            }
        }
        return null;
    }
}
