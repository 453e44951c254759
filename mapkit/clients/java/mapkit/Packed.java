package mapkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The numbers in a packed string: five bits to a Base64 digit, lowest first, plus 32 if more follow. */
final class Packed {
    private static final int[] DIGITS = new int[128];

    static {
        Arrays.fill(DIGITS, -1);
        for (int digit = 0; digit < 64; digit++) {
            DIGITS["ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".charAt(digit)] = digit;
        }
    }

    private final String text;
    private int next;

    Packed(Value value) {
        text = value.text();
    }

    boolean atEnd() {
        return next == text.length();
    }

    void requireEnd() {
        Value.require(atEnd(), "a packed table is too long");
    }

    /** The next number, which must be less than `limit`. */
    int below(int limit) {
        int number = 0;
        for (int shift = 0, digit = 32; digit >= 32; shift += 5) {
            Value.require(!atEnd() && shift < 30, "a packed table is cut short");
            digit = DIGITS[Math.min(text.charAt(next++), 127)];
            Value.require(digit >= 0, "a packed table holds a wrong character");
            number |= (digit & 31) << shift;
        }
        Value.require(number < limit, "a packed number is out of range");
        return number;
    }

    /** A count, and then that many ids. */
    <T> List<T> counted(List<T> all) {
        List<T> found = new ArrayList<>();
        for (int left = below(all.size() + 1); left > 0; left--) {
            found.add(all.get(below(all.size())));
        }
        return found;
    }

    /** A grid of ids from -1 to `ids` - 1, stored as pairs of an id plus one and how often it repeats. */
    short[] runs(int cells, int ids) {
        short[] grid = new short[cells];
        for (int cell = 0; cell < cells;) {
            short id = (short) (below(Math.min(ids, Short.MAX_VALUE) + 1) - 1);
            int end = cell + below(cells - cell + 1);
            Arrays.fill(grid, cell, end, id);
            cell = end;
        }
        requireEnd();
        return grid;
    }

    /**
     * A grid stored as changes of -1, 0 or 1, three to a number. From 27 up, a number repeats the last
     * three.
     */
    short[] slopes(int cells) {
        short[] grid = new short[cells + 2];
        int threeZeros = 13;
        for (int cell = 0, value = 0, changes = threeZeros; cell < cells;) {
            int number = below(27 + (cells - cell + 2) / 3);
            changes = number < 27 ? number : changes;
            for (int repeats = Math.max(number - 26, 1); repeats > 0; repeats--) {
                for (int digit = 1; digit < 27; digit *= 3) {
                    value += changes / digit % 3 - 1;
                    grid[cell++] = (short) value;
                }
            }
        }
        requireEnd();
        return grid;
    }
}
