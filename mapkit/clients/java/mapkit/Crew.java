package mapkit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives orders to the units at a wall, and works its gate for them.
 * A unit keeps its errand for as long as it is asked in every frame to walk to the same goal.
 */
final class Crew {
    /** Long enough for the game to show the effect of an order, at any latency. */
    static final int ORDER_FRAMES = 24;
    /** A walk that passes no waypoint for this long is planned again. */
    static final int REPLAN_FRAMES = 120;
    /** The wall opens only for a unit that is this near. */
    static final int OPENS_WITHIN = 256;

    private static final class Errand {
        Trip trip;
        Pixel goal;
        int setbacks;
        boolean needsGate;
    }

    PlayerState player;
    List<WallOrder> orders;
    int gateId = -1;
    boolean wantsGateUp;
    boolean wantsPlugsAside;

    private final BWMap map;
    private final Wall wall;
    /** By unit id, in this frame and the one before. */
    private Map<Integer, Errand> errands = new HashMap<>();
    private Map<Integer, Errand> earlierErrands;
    private final Map<Integer, Integer> orderedAt = new HashMap<>();

    Crew(BWMap map, Wall wall) {
        this.map = map;
        this.wall = wall;
    }

    void beginFrame(PlayerState state) {
        player = state;
        orders = new ArrayList<>();
        earlierErrands = errands;
        errands = new HashMap<>();
        wantsGateUp = false;
        wantsPlugsAside = false;
    }

    UnitState unit(int id) {
        return Lists.first(player.units, one -> one.id == id);
    }

    boolean isInside(Pixel position) {
        return wall.isInside(position.tile());
    }

    boolean isGateInTheWay() {
        return unit(gateId) != null && !unit(gateId).lifted;
    }

    int framesSinceOrder(int unitId) {
        return orderedAt.containsKey(unitId) ? player.frame - orderedAt.get(unitId) : Integer.MAX_VALUE;
    }

    /** Gives an order unless the unit has just had one. */
    void give(WallOrder order) {
        if (framesSinceOrder(order.unitId) >= ORDER_FRAMES) {
            orderedAt.put(order.unitId, player.frame);
            orders.add(order);
        }
    }

    /**
     * Leads a unit round the buildings, since the game plans its routes as if there were none.
     * Returns how often the unit has got stuck on the way.
     */
    int walk(UnitState walker, Pixel goal) {
        Errand earlier = earlierErrands.get(walker.id);
        Errand errand = earlier != null && earlier.goal.equals(goal) ? earlier : new Errand();
        errands.put(walker.id, errand);
        errand.goal = goal;
        if (errand.trip != null && errand.trip.framesWithoutProgress(player.frame) > REPLAN_FRAMES) {
            errand.trip = null;
            errand.setbacks++;
        }
        if (errand.trip == null && !(errand.needsGate && isGateInTheWay())) {
            plan(walker, errand);
        }
        wantsGateUp |= errand.needsGate;
        if (errand.trip != null) {
            errand.trip.lead(walker, player.frame, orders);
        }
        return errand.setbacks;
    }

    /**
     * Lifts or lands the gate as this frame's errands want it. True if it stands in its place, or there is
     * none.
     */
    boolean workGate() {
        UnitState gate = unit(gateId);
        if (gate == null) {
            return true;
        }
        BuildStep step = Lists.first(wall.steps, one -> one.gate);
        boolean isInPlace = !gate.lifted && gate.position.equals(step.center());
        if (!gate.lifted && gate.completed && (wantsGateUp || !isInPlace)) {
            give(WallOrder.of(WallOrder.Kind.Lift, gate.id, null));
        }
        if (gate.lifted && !wantsGateUp && gate.idle) {
            give(WallOrder.of(WallOrder.Kind.Land, gate.id, step));
        }
        return isInPlace;
    }

    private void plan(UnitState walker, Errand errand) {
        // An SCV ends within what it has built, and which side it comes out on is not known until it has.
        if (Lists.any(player.units,
                    one -> one.kind().isBuilding() && !one.lifted && one.box().overlaps(walker.box()))) {
            give(WallOrder.move(walker.id, errand.goal, false));
            return;
        }
        List<Pixel> route = map.getWaypoints(walker.position, errand.goal, walker.type, Buildings.Avoid);
        boolean isDetour =
                route.isEmpty() || 32 * route.size() > 2 * walker.position.distanceTo(errand.goal) + 640;
        boolean isNear = walker.position.distanceTo(wall.center) < 2 * OPENS_WITHIN;
        // A route that is found while the gate is up may lead under it.
        errand.needsGate |= unit(gateId) != null && isNear && (isDetour || !isGateInTheWay());
        if (errand.needsGate && isGateInTheWay()) {
            return;
        }
        List<Pixel> waypoints = new ArrayList<>();
        for (int index = 4; index + 2 < route.size(); index += 4) {
            waypoints.add(route.get(index));
        }
        waypoints.add(errand.goal);
        errand.trip = new Trip(waypoints, player.frame);
    }
}
