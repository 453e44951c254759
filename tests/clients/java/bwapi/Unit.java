package bwapi;

import java.util.ArrayList;
import java.util.List;

public final class Unit {
    public static final List<String> ORDERS = new ArrayList<>();

    public int id;
    public int type_id;
    public int amount;
    public int[] px;
    /** See "frame" in probes.py. */
    public String flags = "";
    public transient Game owner;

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
        return obey("build " + type.ordinal() + " " + tile.x + "," + tile.y);
    }

    public boolean buildAddon(UnitType type) {
        return obey("buildAddon " + type.ordinal());
    }

    public boolean morph(UnitType type) {
        return obey("morph " + type.ordinal());
    }

    public UnitType getType() {
        return UnitType.values()[flags.contains("g") ? 36 : type_id];
    }

    public UnitType getBuildType() {
        return getInitialType();
    }

    public Position getPosition() {
        return getInitialPosition();
    }

    public Game getPlayer() {
        return flags.contains("e") ? null : owner;
    }

    public boolean exists() {
        return true;
    }

    public boolean isCompleted() {
        return !flags.contains("u");
    }

    public boolean isLifted() {
        return flags.contains("l");
    }

    public boolean isIdle() {
        return flags.contains("i");
    }

    public boolean isHoldingPosition() {
        return flags.contains("h");
    }

    public boolean isConstructing() {
        return flags.contains("c");
    }

    public boolean move(Position to, boolean queued) {
        return obey((queued ? "queue " : "move ") + to.x + "," + to.y);
    }

    public boolean holdPosition() {
        return obey("hold");
    }

    public boolean rightClick(Unit target) {
        return obey("rightClick " + target.id);
    }

    public boolean lift() {
        return obey("lift");
    }

    public boolean land(TilePosition tile) {
        return obey("land " + tile.x + "," + tile.y);
    }

    private boolean obey(String given) {
        ORDERS.add(id + " " + given);
        return true;
    }
}
