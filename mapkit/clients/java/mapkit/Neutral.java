package mapkit;

/** A mineral field, geyser, building or egg that the game starts with. */
public final class Neutral {
    public final int id;
    /** BWAPI's id, as every unit type here is. */
    public final int type;
    public final Pixel position;
    public final Tile topLeft;
    public final int initialAmount;
    int unitId = -1;
    boolean destroyed;

    Neutral(int id, Value entry) {
        this.id = entry.at("id").integer(id, id);
        type = entry.at("type_id").unitType();
        position = entry.at("px").pixel();
        topLeft = entry.at("tile").tile();
        initialAmount = entry.at("amount").integer();
    }

    /** BWAPI's Unit.getID(), or -1 if the game does not list this neutral. */
    public int unitId() {
        return unitId;
    }

    public boolean destroyed() {
        return destroyed;
    }
}
