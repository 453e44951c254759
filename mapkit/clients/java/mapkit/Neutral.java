package mapkit;

import java.util.stream.Stream;

/** A mineral field, geyser, building or egg that the game starts with. */
public final class Neutral {
    public final int id;
    /** BWAPI's id, as every unit type here is. A gas building that is destroyed becomes a geyser. */
    public int type;
    public final Pixel position;
    public final Tile topLeft;
    public final int initialAmount;
    /** False if units walk through it, or if it vanishes within the first minute. */
    public final boolean blocks;
    int unitId = -1;
    boolean destroyed;

    Neutral(int id, Value entry) {
        this.id = entry.at("id").integer(id, id);
        type = entry.at("type_id").unitType();
        position = entry.at("px").pixel();
        topLeft = entry.at("tile").tile();
        initialAmount = entry.at("amount").integer();
        blocks = Kind.of(type).has(Kind.Trait.Collides)
                && Stream.of("temporary", "disabled", "burrowed", "lifted")
                           .noneMatch(state -> entry.optionalAt(state).isTrue());
    }

    /** BWAPI's Unit.getID(), or -1 if the game does not list this neutral. */
    public int unitId() {
        return unitId;
    }

    public boolean destroyed() {
        return destroyed;
    }

    boolean isGeyser() {
        return type == Kind.GEYSER;
    }

    Box box() {
        return Kind.of(type).boxAt(position);
    }
}
