package mapkit;

import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Where one player may build. Make one with {@link BWMap#getPlacement} and keep it for the game. */
public final class Placement {
    private final BWMap map;
    private final List<Slot> slots;
    private final List<Tile> sources;
    private final BitSet kept = new BitSet();
    private final BitSet planned = new BitSet();

    Placement(BWMap map, Start start, Faction race) {
        this.map = map;
        slots = start.slots(race).slots;
        sources = start.slots(race).sources;
        for (Base base : map.bases) {
            Base.Defenses defenses = base.defenses(race);
            kept.or(tiles(base.location, 4, 3));
            base.mineralLine.forEach(tile -> kept.or(tiles(tile, 1, 1)));
            defenses.tiles.forEach(tile -> kept.or(tiles(tile, 2, 2)));
            if (defenses.pylon != null) {
                kept.or(tiles(defenses.pylon, 2, 2));
            }
        }
        sources.forEach(tile -> kept.or(tiles(tile, 2, 2)));
        slots.forEach(slot -> kept.or(tiles(slot)));
    }

    /**
     * Keeps the tiles of a plan's buildings, plugs, way out and upgrade: they count as reserved, and no slot
     * on them is offered.
     */
    public void reserve(Plan plan) {
        plan.steps.forEach(this::reserve);
        plan.plugs.forEach(plug -> reserveWalk(plug.position, plug.position));
        for (int end = 1; end < plan.wayOut.size(); end++) {
            reserveWalk(plan.wayOut.get(end - 1), plan.wayOut.get(end));
        }
        if (plan instanceof Wall) {
            ((Wall) plan).upgradeSteps.forEach(this::reserve);
        }
    }

    public boolean isReserved(Tile tile) {
        return isReserved(tile, 1, 1);
    }

    /**
     * Whether any of these tiles is kept for a depot, a mineral line, a defence, a slot or a reserved plan.
     */
    public boolean isReserved(Tile tile, int width, int height) {
        BitSet tiles = tiles(tile, width, height);
        return tiles.intersects(kept) || tiles.intersects(planned);
    }

    /** The best slot of this size that is usable, or null. The bot knows what is built. */
    public Slot nextSlot(Slot.Size size, Predicate<Slot> isUsable) {
        return BWMap.first(
                slots, slot -> slot.size == size && !tiles(slot).intersects(planned) && isUsable.test(slot));
    }

    /** Likewise the best 2x2 site for a pylon or a creep colony. Those that the slots need come first. */
    public Tile nextSource(Predicate<Tile> isUsable) {
        return BWMap.first(sources, tile -> !tiles(tile, 2, 2).intersects(planned) && isUsable.test(tile));
    }

    private void reserve(BuildStep step) {
        planned.or(tiles(step.tile, step.width, step.height));
    }

    /** Reserves the tiles that a tank, which is 32 px square, touches on a straight walk. */
    private void reserveWalk(Pixel from, Pixel to) {
        int dx = to.x - from.x;
        int dy = to.y - from.y;
        int steps = (Math.abs(dx) + Math.abs(dy)) / 8 + 1;
        for (int step = 0; step <= steps; step++) {
            int left = from.x + dx * step / steps - 16;
            int top = from.y + dy * step / steps - 16;
            planned.or(tiles(new Tile(left / 32, top / 32), left % 32 == 0 ? 1 : 2, top % 32 == 0 ? 1 : 2));
        }
    }

    private BitSet tiles(Slot slot) {
        BitSet tiles = tiles(slot.tile, slot.size.width, slot.size.height);
        if (slot.addon) {
            tiles.or(tiles(slot.addonTile(), 2, 2));
        }
        return tiles;
    }

    private BitSet tiles(Tile topLeft, int width, int height) {
        BitSet tiles = new BitSet();
        for (int y = Math.max(topLeft.y, 0); y < map.height && (long) y - topLeft.y < height; y++) {
            for (int x = Math.max(topLeft.x, 0); x < map.width && (long) x - topLeft.x < width; x++) {
                tiles.set(y * map.width + x);
            }
        }
        return tiles;
    }
}
