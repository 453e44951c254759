package mapkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Keeps a graph for each size of unit that is asked about, with and without the players' buildings. */
final class Pathfinder {
    final Ground ground;
    /** By the unit's box, and whether it avoids buildings. */
    private final Map<List<Object>, TileGraph> graphs = new HashMap<>();

    Pathfinder(int width, int height) {
        ground = new Ground(width, height);
    }

    synchronized void change(Box box, boolean isBuilding, boolean stands) {
        if (stands) {
            ground.add(box, isBuilding);
        } else {
            ground.remove(box, isBuilding);
        }
        graphs.values().forEach(graph -> graph.forget(box, isBuilding));
    }

    synchronized OptionalInt distance(Pixel from, Pixel to, int type, Buildings buildings) {
        TileGraph graph = graphFor(from, to, type, buildings);
        return graph == null ? OptionalInt.empty() : graph.distance(from, to);
    }

    synchronized List<Pixel> route(Pixel from, Pixel to, int type, Buildings buildings) {
        TileGraph graph = graphFor(from, to, type, buildings);
        return graph == null ? new ArrayList<>() : graph.route(from, to);
    }

    /** The choke point nearest to a step between two areas, or two if the step cuts the corner of a third. */
    static List<ChokePoint> chokesAtStep(Area from, Area to, Pixel step) {
        List<List<ChokePoint>> chains = new ArrayList<>();
        for (ChokePoint choke : from.chokePoints) {
            Area beyond = choke.areas.get(choke.areas.get(0) == from ? 1 : 0);
            if (beyond == to) {
                chains.add(Collections.singletonList(choke));
            }
            for (ChokePoint second : beyond.chokePoints) {
                if (beyond != to && second.areas.contains(to)) {
                    chains.add(Arrays.asList(choke, second));
                }
            }
        }
        List<ChokePoint> best = Lists.cheapest(chains,
                chain -> detour(chain.get(0), step) + (chain.size() > 1 ? detour(chain.get(1), step) : 0));
        return best == null ? Collections.emptyList() : best;
    }

    private static double detour(ChokePoint choke, Pixel step) {
        Pixel one = choke.ends.get(0);
        Pixel other = choke.ends.get(1);
        return 1 + one.distanceTo(step) + step.distanceTo(other) - one.distanceTo(other);
    }

    private boolean isOnMap(Pixel at) {
        return at.x >= 0 && at.y >= 0 && at.x < 32 * ground.width && at.y < 32 * ground.height;
    }

    /** Null if a position is off the map, or if the type is none that moves. */
    private TileGraph graphFor(Pixel from, Pixel to, int type, Buildings buildings) {
        Value.require(
                ground.hasTerrain(), "mapkit: routes need the runtime part; run `mapkit analyze` again");
        Kind kind = Kind.of(type);
        boolean flies = kind.has(Kind.Trait.Flies);
        int reach = Math.max(Math.max(kind.left, kind.up), Math.max(kind.right, kind.down));
        boolean walks = !kind.isBuilding() && reach > 0 && reach <= Ground.REACH;
        if (!isOnMap(from) || !isOnMap(to) || !(flies || walks)) {
            return null;
        }
        List<Object> key = flies ? Collections.emptyList()
                                 : Arrays.asList(kind.left, kind.up, kind.right, kind.down, buildings);
        return graphs.computeIfAbsent(
                key, unused -> new TileGraph(ground, kind, buildings == Buildings.Avoid));
    }
}
