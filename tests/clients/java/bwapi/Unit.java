package bwapi;

public final class Unit {
    public int id;
    public int type_id;
    public int amount;
    public int[] px;
    public String order;

    public int getID() {
        return id;
    }

    public UnitType getInitialType() {
        return UnitType.values()[type_id];
    }

    public Position getInitialPosition() {
        return new Position(px[0], px[1]);
    }

    public int getInitialResources() {
        return amount;
    }

    public boolean build(UnitType type, TilePosition tile) {
        return obey("build " + type.id + " " + tile.x + "," + tile.y);
    }

    public boolean buildAddon(UnitType type) {
        return obey("buildAddon " + type.id);
    }

    public boolean morph(UnitType type) {
        return obey("morph " + type.id);
    }

    private boolean obey(String given) {
        order = given;
        return true;
    }
}
