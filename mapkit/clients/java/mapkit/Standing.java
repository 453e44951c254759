package mapkit;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The players' buildings that stand now, and the power and creep that they give. */
final class Standing {
    private static final int[] POWERED_COLUMNS_BY_ROW = {8, 8, 7, 6, 3};

    final Map<Integer, UnitState> byId = new TreeMap<>();
    Predicate<Tile> creepTest;

    boolean covers(Box tiles) {
        return Lists.any(byId.values(),
                unit -> unit.kind().footprintAt(unit.kind().tileAt(unit.position)).overlaps(tiles));
    }

    boolean powers(Pixel center) {
        return Lists.any(byId.values(), unit -> {
            int dx = center.x - unit.position.x;
            int dy = center.y - unit.position.y;
            return unit.type == Kind.PYLON && unit.own && unit.completed && Math.abs(dx) < 256
                    && Math.abs(dy) < 160
                    && (dx < 0 ? ~dx : dx) / 32 < POWERED_COLUMNS_BY_ROW[(dy < 0 ? ~dy : dy) / 32];
        });
    }

    boolean hasCreep(Tile tile) {
        if (creepTest != null) {
            return creepTest.test(tile);
        }
        return Lists.any(byId.values(), unit -> {
            double dx = tile.middle().x - unit.position.x;
            double dy = tile.middle().y - unit.position.y;
            boolean spreads = unit.kind().has(Kind.Trait.SpreadsCreep)
                    && (unit.completed || Kind.morphedFrom(unit.type) >= 0);
            return spreads && 25 * dx * dx + 64 * dy * dy <= 25 * 320 * 320;
        });
    }
}
