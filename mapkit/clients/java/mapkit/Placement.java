package mapkit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Where one player may build. Make one with {@link BWMap#getPlacement} and keep it for the game. */
public final class Placement {
    private final BWMap map;
    private final Start start;
    private final Faction race;
    private final BitSet kept = new BitSet();
    private final BitSet planned = new BitSet();
    private final BitSet claimed = new BitSet();

    Placement(BWMap map, Start start, Faction race) {
        this.map = map;
        this.start = start;
        this.race = race;
        for (Base base : map.bases) {
            Base.Defenses defenses = base.defenses(race);
            kept.or(tiles(base.location, 4, 3));
            base.mineralLine.forEach(tile -> kept.or(tiles(tile, 1, 1)));
            defenses.tiles.forEach(tile -> kept.or(tiles(tile, 2, 2)));
            if (defenses.pylon != null) {
                kept.or(tiles(defenses.pylon, 2, 2));
            }
        }
        start.slots(race).sources.forEach(tile -> kept.or(tiles(tile, 2, 2)));
        start.slots(race).slots.forEach(slot -> kept.or(tiles(slot)));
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

    /** Keeps a site while a worker is on its way there, so that it is not offered twice. */
    public void reserve(int type, Tile tile) {
        claimed.or(tiles(tile, Kind.of(type).width, Kind.of(type).height));
    }

    public void release(int type, Tile tile) {
        claimed.andNot(tiles(tile, Kind.of(type).width, Kind.of(type).height));
    }

    public boolean isReserved(Tile tile) {
        return isReserved(tile, 1, 1);
    }

    /** Whether any of these tiles is kept for a depot, a mineral line, a defence, a slot or by `reserve`. */
    public boolean isReserved(Tile tile, int width, int height) {
        BitSet tiles = tiles(tile, width, height);
        return tiles.intersects(kept) || tiles.intersects(planned) || tiles.intersects(claimed);
    }

    public Tile nextSite(int type) {
        return nextSite(type, start.main);
    }

    /**
     * The best site at a base where this building can be begun now, or null. It is free, has power or creep,
     * and is off what you have reserved. Turrets, cannons and colonies get the defence sites.
     */
    public Tile nextSite(int type, Base base) {
        Kind kind = Kind.of(type);
        if (kind.has(Kind.Trait.GasBuilding)) {
            Neutral free = Lists.first(base.geysers,
                    geyser
                    -> geyser.isGeyser() && !map.buildings.containsKey(geyser.unitId)
                            && !tiles(geyser.topLeft, 4, 2).intersects(claimed));
            return free == null ? null : free.topLeft;
        }
        Base.Defenses defenses = base.defenses(race);
        List<Tile> sites = new ArrayList<>();
        if (kind.has(Kind.Trait.Depot)) {
            sites.add(base.location);
        }
        if (type == Kind.MISSILE_TURRET || type == Kind.PHOTON_CANNON || type == Kind.CREEP_COLONY) {
            sites.addAll(defenses.tiles);
        }
        if (type == Kind.PYLON || type == Kind.CREEP_COLONY) {
            sites.addAll(base.slots(race).sources);
        }
        if (type == Kind.PYLON && defenses.pylon != null) {
            sites.add(base.starting ? sites.size() : 0, defenses.pylon);
        }
        // Slots are too near the minerals for a command center or a nexus, and a pylon would waste one.
        boolean takesSlot = (!kind.has(Kind.Trait.Depot) || type == Kind.HATCHERY)
                && !kind.has(Kind.Trait.Addon) && type != Kind.PYLON;
        for (Slot slot : base.slots(race).slots) {
            boolean fits = slot.size.width == kind.width && slot.size.height >= kind.height;
            if (takesSlot && fits && (!takesAddon(type) || slot.addon && isFree(slot.addonTile(), 2, 2))) {
                sites.add(slot.tile);
            }
        }
        return Lists.first(sites, tile -> isFree(tile, kind.width, kind.height) && map.supports(type, tile));
    }

    /** The main's best free slot of this size that passes your own test, or null. */
    public Slot nextSlot(Slot.Size size, Predicate<Slot> isUsable) {
        return Lists.first(start.slots(race).slots,
                slot
                -> slot.size == size && isFree(slot.tile, size.width, size.height)
                        && (!slot.addon || isFree(slot.addonTile(), 2, 2)) && isUsable.test(slot));
    }

    /** Likewise the best 2x2 site for a pylon or a creep colony. Those that the slots need come first. */
    public Tile nextSource(Predicate<Tile> isUsable) {
        return Lists.first(start.slots(race).sources, tile -> isFree(tile, 2, 2) && isUsable.test(tile));
    }

    private boolean isFree(Tile tile, int width, int height) {
        BitSet tiles = tiles(tile, width, height);
        return !tiles.intersects(planned) && !tiles.intersects(claimed) && !map.isUsed(tile, width, height);
    }

    /** The factory, the starport and the science facility. */
    private static boolean takesAddon(int type) {
        return type == 113 || type == 114 || type == 116;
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
