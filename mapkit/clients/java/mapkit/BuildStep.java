package mapkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One order. A worker carries out a Build. The others go to the building at `builderTile`. */
public final class BuildStep {
    public enum Command { Build, BuildAddon, Morph }

    public final Command command;
    public final int type;
    public final Tile tile;
    public final Tile builderTile;
    /** In tiles. */
    public final int width;
    public final int height;
    /** "wall", "support", "defense", "production", "supply" or "tech". */
    public final String role;
    /** Whether to lift this building to let units through. */
    public final boolean gate;
    /** Whether the builder may need the gate lifted to reach the site. */
    public final boolean liftFirst;
    /** Where the worker should stand so that it ends up inside, or null. */
    public final Pixel builderPosition;

    private BuildStep(Command command, int type, Value plan, int index) {
        this.command = command;
        this.type = type;
        gate = !plan.optionalAt("gate").isNull() && plan.at("gate").integer() == index;
        // A wall says this in its stages, and a layout in a list of indices.
        Value stage = plan.optionalAt("stages").find("building", one -> one.integer() == index);
        liftFirst = stage.optionalAt("lift_first").isTrue()
                || plan.optionalAt("lift_first").each(Value::integer).contains(index);
        builderPosition = stage.optionalAt("builder_px").orNull(Value::pixel);
        Value building = plan.at("buildings").at(index);
        tile = building.at("tile").tile();
        builderTile = command == Command.BuildAddon ? new Tile(tile.x - 4, tile.y - 1) : tile;
        Pixel center = building.at("px").pixel();
        width = center.x / 16 - 2 * tile.x;
        height = center.y / 16 - 2 * tile.y;
        role = building.at("role").text();
    }

    Pixel center() {
        return Kind.of(type).centerAt(tile);
    }

    static List<BuildStep> readAll(Value plan) {
        List<BuildStep> steps = new ArrayList<>();
        for (int index = 0; !plan.isNull() && index < plan.at("buildings").size(); index++) {
            int type = plan.at("buildings").at(index).at("type_id").unitType();
            Command command = Kind.of(type).has(Kind.Trait.Addon) ? Command.BuildAddon : Command.Build;
            if (Kind.morphedFrom(type) == Kind.CREEP_COLONY) {
                steps.add(new BuildStep(Command.Build, Kind.CREEP_COLONY, plan, index));
            }
            if (Kind.morphedFrom(type) >= 0) {
                command = Command.Morph;
            }
            steps.add(new BuildStep(command, type, plan, index));
        }
        return Collections.unmodifiableList(steps);
    }
}
