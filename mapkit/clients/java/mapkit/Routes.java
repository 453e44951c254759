package mapkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

/** A worker's ground distances, from a table between waypoints. Each walk tile lies in one's zone. */
final class Routes {
    /** Longer than any walk, and small enough that three may be added. */
    static final int NO_WAY = 1 << 28;
    private static final int MOST_LINKED = 4096;
    private static final int MOST_IN_SIGHT = 16;
    /** The table is rounded to 16 px, and its routes bend a little even across open ground. */
    private static final int STRAIGHT_WITHIN = 16;
    /** A neighbour that is only just round a corner is seen from most of a zone. */
    private static final int IN_SIGHT_WITHIN = 64;

    final List<Pixel> waypoints = new ArrayList<>();
    /** Covers the first waypoints. The later ones have no links, whatever is cleared. */
    private final int[][] table;
    private final List<Link> closed = new ArrayList<>();
    private final List<List<Link>> linksAt = new ArrayList<>();
    /** Each waypoint itself, and its neighbours that are in sight. */
    private final List<List<Integer>> inSight = new ArrayList<>();

    Routes(Value tables, BWMap map) {
        for (Packed numbers = new Packed(tables.at("waypoints")); !numbers.atEnd();) {
            inSight.add(new ArrayList<>(Collections.singleton(waypoints.size())));
            linksAt.add(new ArrayList<>());
            waypoints.add(new Pixel(numbers.below(32 * map.width), numbers.below(32 * map.height)));
        }
        int mostLinked = Math.min(waypoints.size(), MOST_LINKED);
        Packed distances = new Packed(tables.at("distances"));
        int measured = distances.below(mostLinked + 1);
        int side = measured;
        for (Packed numbers = new Packed(tables.at("links")); !numbers.atEnd();) {
            int one = numbers.below(mostLinked);
            int other = numbers.below(mostLinked);
            int length = numbers.below(1 << 24);
            List<ChokePoint> chokes = numbers.counted(map.chokePoints);
            Link link = new Link(one, other, length, chokes, numbers.counted(map.neutrals));
            side = Math.max(side, Math.max(one, other) + 1);
            if (link.isOpen()) {
                connect(link);
            } else {
                closed.add(link);
            }
        }
        table = new int[side][side];
        for (int row = 0, units = 0; row < side; row++) {
            Arrays.fill(table[row], NO_WAY);
            table[row][row] = 0;
            for (int column = 0; row < measured && column < row; column++) {
                int change = distances.below(1 << 21);
                units += change % 2 == 1 ? -(change + 1) / 2 : change / 2;
                Value.require(units >= 0 && units < 1 << 20, "a distance is out of range");
                table[row][column] = units == 0 ? NO_WAY : 16 * units;
                table[column][row] = table[row][column];
            }
        }
        distances.requireEnd();
    }

    void openClearedLinks() {
        for (Iterator<Link> links = closed.iterator(); links.hasNext();) {
            Link link = links.next();
            if (link.isOpen()) {
                links.remove();
                connect(link);
                shorten(link);
            }
        }
    }

    boolean connects(int fromZone, int toZone) {
        if (fromZone < 0 || toZone < 0) {
            return false;
        }
        return fromZone == toZone
                || Math.max(fromZone, toZone) < table.length && table[fromZone][toZone] < NO_WAY;
    }

    /** The walk from a position in one zone to a position in another that is connected to it. */
    double walk(Pixel from, int fromZone, Pixel to, int toZone) {
        if (fromZone == toZone || bend(fromZone, toZone, table[fromZone][toZone]) <= STRAIGHT_WITHIN) {
            return from.distanceTo(to);
        }
        // Going by way of two waypoints in sight is at least as long as the true walk. Their distance less
        // the two legs is at most as long. The answer is halfway between the tightest of these bounds.
        double most = Double.POSITIVE_INFINITY;
        double least = from.distanceTo(to);
        for (int first : inSight.get(fromZone)) {
            double firstLeg = from.distanceTo(waypoints.get(first));
            for (int last : inSight.get(toZone)) {
                double legs = firstLeg + to.distanceTo(waypoints.get(last));
                most = Math.min(most, table[first][last] + legs);
                least = Math.max(least, table[first][last] - legs);
            }
        }
        return (most + least) / 2;
    }

    /** The chokes on the links from one waypoint to another. */
    List<ChokePoint> chokesBetween(int from, int to) {
        // Searching from the far end leaves each waypoint with the link to the next. The search prefers the
        // waypoints that lie on the shortest walk, and of those the ones that are nearer to its goal.
        Link[] onward = new Link[waypoints.size()];
        // An entry is a rank in the upper half and a waypoint in the lower.
        PriorityQueue<Long> frontier = new PriorityQueue<>(Collections.singleton((long) to));
        while (!frontier.isEmpty() && from != to && onward[from] == null) {
            int here = frontier.poll().intValue();
            for (Link link : linksAt.get(here)) {
                int there = link.beyond(here);
                if (there != to && onward[there] == null) {
                    onward[there] = link;
                    long rank = table[to][there] + table[from][there] + table[from][there] / 16;
                    frontier.add(rank << 32 | there);
                }
            }
        }
        List<ChokePoint> chokes = new ArrayList<>();
        for (int here = from; onward[here] != null; here = onward[here].beyond(here)) {
            List<ChokePoint> crossed = new ArrayList<>(onward[here].chokes);
            if (here != onward[here].one) {
                Collections.reverse(crossed);
            }
            crossed.forEach(choke -> cross(chokes, choke));
        }
        return chokes;
    }

    /** Adds a choke point to those that a route has crossed. Crossing one and straight back cancels. */
    static void cross(List<ChokePoint> chokes, ChokePoint choke) {
        if (!chokes.isEmpty() && chokes.get(chokes.size() - 1) == choke) {
            chokes.remove(chokes.size() - 1);
        } else {
            chokes.add(choke);
        }
    }

    /** How much longer than a straight line a walk between two waypoints is. */
    private double bend(int one, int other, int length) {
        return length - waypoints.get(one).distanceTo(waypoints.get(other));
    }

    private void connect(Link link) {
        for (int end : new int[] {link.one, link.other}) {
            linksAt.get(end).add(link);
            if (inSight.get(end).size() < MOST_IN_SIGHT
                    && bend(link.one, link.other, link.length) <= IN_SIGHT_WITHIN) {
                inSight.get(end).add(link.beyond(end));
            }
        }
    }

    /** Lets every route in the table use a link that has just opened. */
    private void shorten(Link link) {
        for (int[] row : table) {
            int entry = row[link.one] < row[link.other] ? link.one : link.other;
            int exit = link.beyond(entry);
            int across = row[entry] + link.length;
            if (across < row[exit]) {
                for (int to = 0; to < row.length; to++) {
                    row[to] = Math.min(row[to], across + table[exit][to]);
                }
            }
        }
    }
}
