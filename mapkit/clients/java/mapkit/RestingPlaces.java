package mapkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Places behind a wall where a unit is off its buildings, its plugs and its way out. */
final class RestingPlaces {
    private static final int REACH_TILES = 12;

    /** The start. */
    final Pixel home;
    private final BWMap map;
    private final List<Pixel> places = new ArrayList<>();

    RestingPlaces(BWMap map, Wall wall) {
        this.map = map;
        home = Kind.of(Kind.COMMAND_CENTER).centerAt(wall.start);
        List<Pixel> busy = new ArrayList<>();
        wall.plugs.forEach(plug -> busy.add(plug.position));
        for (int end = 1; end < wall.wayOut.size(); end++) {
            Pixel from = wall.wayOut.get(end - 1);
            Pixel to = wall.wayOut.get(end);
            for (int part = 0; part <= 8; part++) {
                busy.add(new Pixel(from.x + (to.x - from.x) * part / 8, from.y + (to.y - from.y) * part / 8));
            }
        }
        Tile middle = wall.center.tile();
        for (int y = middle.y - REACH_TILES; y <= middle.y + REACH_TILES; y++) {
            for (int x = middle.x - REACH_TILES; x <= middle.x + REACH_TILES; x++) {
                Tile tile = new Tile(x, y);
                boolean isRoomy = true;
                for (int cell = 0; cell < 9 && isRoomy; cell++) {
                    isRoomy = wall.isInside(new Tile(x + cell % 3 - 1, y + cell / 3 - 1));
                }
                if (isRoomy && isClearOf(tile.middle(), busy)
                        && !Lists.any(wall.steps,
                                step
                                -> Kind.of(step.type).footprintAt(step.tile).overlaps(
                                        Box.ofTiles(tile, 1, 1)))) {
                    places.add(tile.middle());
                }
            }
        }
    }

    Pixel nearest(Pixel to) {
        return nearest(to, Collections.emptyList());
    }

    /** The nearest one that is free now, and clear of those that are `taken`. */
    Pixel nearest(Pixel to, List<Pixel> taken) {
        Pixel best = home;
        double least = Lists.NEVER;
        for (Pixel place : places) {
            if (place.distanceTo(to) < least && isClearOf(place, taken) && !map.isUsed(place.tile())) {
                best = place;
                least = place.distanceTo(to);
            }
        }
        return best;
    }

    private static boolean isClearOf(Pixel place, List<Pixel> others) {
        return !Lists.any(others, other -> place.distanceTo(other) < 56);
    }
}
