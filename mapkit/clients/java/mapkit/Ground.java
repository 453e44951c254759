package mapkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;

/**
 * Exactly where a unit can stand: the terrain, and the boxes of the neutrals and buildings on it.
 * The pixels of a tile are 32 ints, in which bit x of element y stands for the pixel x across and y down.
 */
final class Ground {
    /** No unit that walks reaches further from its centre. */
    static final int REACH = 32;
    /** Boxes are filed under each block of 4x4 tiles from which a unit can touch them. */
    private static final int BLOCKS_ACROSS = 64;

    final int width;
    final int height;
    /**
     * For each column of tiles and each row of walk tiles, which of the 12 in and beside it are unwalkable.
     */
    private short[][] cliffs;
    /** For each block, the neutrals' boxes and then the buildings'. */
    private final List<List<Box>> boxes = new ArrayList<>();

    Ground(int width, int height) {
        this.width = width;
        this.height = height;
        while (boxes.size() < 2 * BLOCKS_ACROSS * BLOCKS_ACROSS) {
            boxes.add(new ArrayList<>());
        }
    }

    /** The bits from `low` to `high`, as far as they lie within 0 to 31. */
    static int bitsBetween(int low, int high) {
        return low > 31 || high < 0 ? 0 : -1 << Math.max(low, 0) & -1 >>> 31 - Math.min(high, 31);
    }

    boolean hasTerrain() {
        return cliffs != null;
    }

    /** `walkable` gives 0 for the x and y of a walk tile where no unit can walk. */
    void setTerrain(IntBinaryOperator walkable) {
        cliffs = new short[width][4 * height + 8];
        for (short[] column : cliffs) {
            Arrays.fill(column, (short) 0xFFF);
        }
        for (int y = 0; y < 4 * height; y++) {
            for (int x = 0, window = 0xFFF; x < 4 * width + 4; x++) {
                window = window >> 1 | (x >= 4 * width || walkable.applyAsInt(x, y) == 0 ? 0x800 : 0);
                if (x >= 7 && x % 4 == 3) {
                    cliffs[x / 4 - 1][y + 4] = (short) window;
                }
            }
        }
    }

    void add(Box box, boolean isBuilding) {
        eachBlock(box, isBuilding, block -> block.add(box));
    }

    void remove(Box box, boolean isBuilding) {
        eachBlock(box, isBuilding, block -> block.remove(Lists.first(block, box::isSameAs)));
    }

    /**
     * For each pattern of 12 unwalkable walk tiles in a row, the centres in the middle 4 that it rules out.
     */
    static int[] shadowsOf(Kind unit) {
        int[] shadows = new int[4096];
        for (int cell = 0; cell < 12; cell++) {
            int own = bitsBetween(8 * cell - 32 - unit.right, 8 * cell - 25 + unit.left);
            for (int lower = 0; lower < 1 << cell; lower++) {
                shadows[1 << cell | lower] = shadows[lower] | own;
            }
        }
        return shadows;
    }

    /** The centres within a tile at which the unit touches nothing. */
    int[] room(int tileX, int tileY, Kind unit, int[] shadows, boolean avoidsBuildings) {
        int[] free = new int[32];
        Arrays.fill(free, -1);
        if (unit.has(Kind.Trait.Flies)) {
            return free;
        }
        for (int row = -4; row < 8; row++) {
            ruleOut(free, shadows[cliffs[tileX][4 * tileY + row + 4]], 8 * row - unit.down,
                    8 * row + 7 + unit.up);
        }
        int x = 32 * tileX;
        int y = 32 * tileY;
        for (int layer = 0; layer < (avoidsBuildings ? 2 : 1); layer++) {
            for (Box box : boxes.get(2 * (tileY / 4 * BLOCKS_ACROSS + tileX / 4) + layer)) {
                int columns = bitsBetween(box.left - unit.right - x, box.right + unit.left - x);
                ruleOut(free, columns, box.top - unit.down - y, box.bottom + unit.up - y);
            }
        }
        return free;
    }

    /** Takes out of `free` the pixels that a unit can reach from the first of them, and returns those. */
    static int[] takeConnected(int[] free) {
        int[] taken = new int[32];
        int top = 0;
        while (top < 31 && free[top] == 0) {
            top++;
        }
        for (boolean grew = take(free, taken, top, Integer.lowestOneBit(free[top])); grew;) {
            grew = false;
            for (int y = top + 1; y < 32; y++) {
                take(free, taken, y, taken[y - 1]);
            }
            for (int y = 30; y >= top; y--) {
                grew |= take(free, taken, y, taken[y + 1]);
            }
        }
        return taken;
    }

    private static boolean take(int[] free, int[] taken, int y, int touched) {
        int seeds = touched & free[y];
        // Each round spreads the seeds twice as far along their runs of free pixels.
        int rightwards = free[y];
        int leftwards = free[y];
        for (int step = 1; step < 32 && seeds != 0 && seeds != free[y]; step *= 2) {
            seeds |= seeds << step & rightwards | seeds >>> step & leftwards;
            rightwards &= rightwards << step;
            leftwards &= leftwards >>> step;
        }
        taken[y] |= seeds;
        free[y] &= ~seeds;
        return seeds != 0;
    }

    private static void ruleOut(int[] free, int columns, int top, int bottom) {
        for (int y = Math.max(top, 0); columns != 0 && y <= Math.min(bottom, 31); y++) {
            free[y] &= ~columns;
        }
    }

    private void eachBlock(Box box, boolean isBuilding, Consumer<List<Box>> visit) {
        Box around = box.grown(REACH);
        for (int y = Math.max(around.top, 0) / 128; y <= around.bottom / 128 && y < BLOCKS_ACROSS; y++) {
            for (int x = Math.max(around.left, 0) / 128; x <= around.right / 128 && x < BLOCKS_ACROSS; x++) {
                visit.accept(boxes.get(2 * (y * BLOCKS_ACROSS + x) + (isBuilding ? 1 : 0)));
            }
        }
    }
}
