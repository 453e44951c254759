package mapkit;

import java.util.Arrays;

/** Facts about a unit type, so that nothing but the adapter depends on JBWAPI. */
final class Kind {
    enum Trait { Flies, Collides, NeedsPower, NeedsCreep, SpreadsCreep, Depot, GasBuilding, Addon }

    static final int SCV = 7;
    static final int COMMAND_CENTER = 106;
    static final int MISSILE_TURRET = 124;
    static final int HATCHERY = 131;
    static final int CREEP_COLONY = 143;
    static final int PYLON = 156;
    static final int PHOTON_CANNON = 162;
    static final int MINERAL_FIELD = 176;
    static final int GEYSER = 188;
    /** For zerg, terran and protoss. */
    static final int[] WORKERS = {41, SCV, 64};
    static final int[] GAS_BUILDINGS = {149, 110, 157};

    private static final int[][] ROWS = {
            // UNIT_TABLE
    };
    private static final Kind[] KINDS = Arrays.stream(ROWS).map(Kind::new).toArray(Kind[] ::new);
    private static final Kind NONE = new Kind(new int[9]);

    /** The box, from the centre. */
    final int left;
    final int up;
    final int right;
    final int down;
    /** In tiles, and 0 unless it is a building or a resource. */
    final int width;
    final int height;
    final int minerals;
    final int gas;
    /** The buildings that must be finished first. */
    final int[] required;
    private final int traits;

    private Kind(int[] row) {
        left = row[0];
        up = row[1];
        right = row[2];
        down = row[3];
        width = row[4];
        height = row[5];
        minerals = row[6];
        gas = row[7];
        traits = row[8];
        required = Arrays.copyOfRange(row, 9, row.length);
    }

    /** An id that is no type's gets a kind with no size and no traits. */
    static Kind of(int type) {
        return type >= 0 && type < KINDS.length ? KINDS[type] : NONE;
    }

    /** BWAPI reports all three mineral fields as the first. */
    static int asReported(int type) {
        return type == 177 || type == 178 ? MINERAL_FIELD : type;
    }

    /** What a building was before it morphed, or -1. */
    static int morphedFrom(int type) {
        final int lair = 132, hive = 133, greaterSpire = 137, spire = 141, sporeColony = 144,
                  sunkenColony = 146;
        if (type == sporeColony || type == sunkenColony) {
            return CREEP_COLONY;
        }
        return type == hive ? lair : type == lair ? HATCHERY : type == greaterSpire ? spire : -1;
    }

    /** Whether a building is of the wanted type or has morphed from it. */
    static boolean servesAs(int type, int wanted) {
        return type == wanted || type >= 0 && servesAs(morphedFrom(type), wanted);
    }

    boolean has(Trait trait) {
        return (traits >> trait.ordinal() & 1) != 0;
    }

    boolean isBuilding() {
        return width > 0;
    }

    Box boxAt(Pixel at) {
        return new Box(at.x - left, at.y - up, at.x + right, at.y + down);
    }

    Box footprintAt(Tile tile) {
        return Box.ofTiles(tile, width, height);
    }

    Pixel centerAt(Tile tile) {
        return new Pixel(32 * tile.x + 16 * width, 32 * tile.y + 16 * height);
    }

    Tile tileAt(Pixel at) {
        return new Tile((at.x - 16 * width) / 32, (at.y - 16 * height) / 32);
    }
}
