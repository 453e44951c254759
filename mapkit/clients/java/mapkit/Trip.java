package mapkit;

import java.util.List;

/** Leads one unit along waypoints. */
final class Trip {
    /** The game queues no more orders than this. */
    private static final int MOST_QUEUED = 8;
    private static final int PASSED_WITHIN = 24;

    private final List<Pixel> waypoints;
    /** The first waypoint not yet passed, and the first not yet ordered. */
    private int next;
    private int fed;
    private Pixel last;
    private int movedAt;
    private int advancedAt;

    Trip(List<Pixel> waypoints, int frame) {
        this.waypoints = waypoints;
        movedAt = frame;
        advancedAt = frame;
    }

    Pixel goal() {
        return waypoints.get(waypoints.size() - 1);
    }

    boolean hasBegun() {
        return fed > 0;
    }

    int framesWithoutProgress(int frame) {
        return frame - advancedAt;
    }

    /** Call this every frame. It gives the next orders when the last are used up or the unit has stopped. */
    void lead(UnitState unit, int frame, List<WallOrder> orders) {
        movedAt = unit.position.equals(last) ? movedAt : frame;
        last = unit.position;
        for (int index = next; index < fed; index++) {
            if (unit.position.distanceTo(waypoints.get(index)) <= PASSED_WITHIN) {
                next = index + 1;
                advancedAt = frame;
            }
        }
        boolean hasStopped = frame - movedAt >= (unit.idle ? 12 : 48);
        if (!hasStopped && (next < fed || fed == waypoints.size())) {
            return;
        }
        advancedAt = hasBegun() ? advancedAt : frame;
        // The last waypoint is taken again, since the unit may have passed near it and not reached it.
        int from = Math.min(next, waypoints.size() - 1);
        fed = Math.min(from + MOST_QUEUED, waypoints.size());
        for (int index = from; index < fed; index++) {
            orders.add(WallOrder.move(unit.id, waypoints.get(index), index > from));
        }
        movedAt = frame;
    }
}
