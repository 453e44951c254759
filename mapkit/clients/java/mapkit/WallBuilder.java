package mapkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Builds a wall, closes it, and lets units through. It works from what stands in each frame, so it replaces
 * whatever is lost: a building, the builder or a plug.
 */
public final class WallBuilder {
    public enum State {
        /** A building, a plug or the builder is not in its place. */
        Building,
        Closed,
        /** For a unit that passes. */
        Open
    }

    private static final int ARRIVED_WITHIN = 24;
    /** A traveller that passes no waypoint for this long is given up, so that the wall closes again. */
    private static final int GIVE_UP_FRAMES = 480;

    private static final class Traveller {
        boolean outwards;
        Trip passage;
    }

    private final BWMap map;
    private final Wall wall;
    private final int worker;
    private final RestingPlaces rest;
    private final Crew crew;
    private final List<Integer> plugIds;
    private final Map<Integer, Traveller> travellers = new TreeMap<>();
    private int builderId = -1;
    /** At the next step. */
    private int tries;
    private BuildStep next;
    private List<Integer> needs = new ArrayList<>();
    private State state = State.Building;

    /** The map must be kept up to date. */
    public WallBuilder(BWMap map, Wall wall) {
        this.map = map;
        this.wall = wall;
        worker = Kind.WORKERS[wall.race.ordinal()];
        rest = new RestingPlaces(map, wall);
        crew = new Crew(map, wall);
        plugIds = new ArrayList<>(Collections.nCopies(wall.plugs.size(), -1));
    }

    /** Call this every frame, and give the orders that it returns. */
    public List<WallOrder> update(PlayerState player) {
        crew.beginFrame(player);
        needs = new ArrayList<>();
        boolean isBuilt = build();
        travellers.entrySet().removeIf(
                one -> crew.unit(one.getKey()) == null || !lead(crew.unit(one.getKey()), one.getValue()));
        boolean isPlugged = placePlugs();
        boolean isGateDown = crew.workGate();
        state = isBuilt && isPlugged && isGateDown ? State.Closed : State.Building;
        if (crew.wantsGateUp || crew.wantsPlugsAside && !plugIds.isEmpty()) {
            state = State.Open;
        }
        return crew.orders;
    }

    public State state() {
        return state;
    }

    /** The step that comes next, for which the bot should save, or null once all are begun. */
    public BuildStep nextStep() {
        return next;
    }

    /**
     * What the wall waits for and the bot has not begun to make: buildings elsewhere, gas, a worker or
     * plugs.
     */
    public List<Integer> needs() {
        return needs;
    }

    /** Whether the builder is giving this unit its orders, so that the bot should give it none. */
    public boolean uses(int unitId) {
        return unitId == builderId || plugIds.contains(unitId) || travellers.containsKey(unitId)
                || unitId == crew.gateId && crew.wantsGateUp;
    }

    /** The wall opens as the unit comes near, and closes behind it. False if the wall has no way out. */
    public boolean letOut(int unitId) {
        return letThrough(unitId, true);
    }

    public boolean letIn(int unitId) {
        return letThrough(unitId, false);
    }

    /** The gate counts as standing while it is in the air. */
    private UnitState buildingOf(BuildStep step) {
        return Lists.first(crew.player.units,
                one
                -> step.gate && one.id == crew.gateId
                        || !one.lifted && Kind.servesAs(one.type, step.type)
                                && one.position.equals(step.center()));
    }

    /** The nearest free unit of a type, or -1. One from outside is taken only if there is no other. */
    private int recruit(int type, Pixel to) {
        UnitState best = Lists.cheapest(crew.player.units, one -> {
            boolean isFree =
                    one.type == type && one.available && one.completed && !one.constructing && !uses(one.id);
            return isFree ? one.position.distanceTo(to) + (crew.isInside(one.position) ? 0 : 4096)
                          : Lists.NEVER;
        });
        return best == null ? -1 : best.id;
    }

    /** Whether the bot has this finished. If it has not even begun one, that is a need. */
    private boolean require(int type) {
        List<UnitState> found = Lists.those(crew.player.units, one -> Kind.servesAs(one.type, type));
        if (found.isEmpty()) {
            needs.add(type);
        }
        return Lists.any(found, one -> one.completed || one.type != type);
    }

    private boolean isReady(BuildStep step) {
        Kind kind = Kind.of(step.type);
        if (kind.gas > crew.player.gas) {
            require(Kind.GAS_BUILDINGS[wall.race.ordinal()]);
        }
        boolean ready = kind.minerals <= crew.player.minerals && kind.gas <= crew.player.gas;
        for (int type : kind.required) {
            ready &= require(type);
        }
        return ready && (step.command == BuildStep.Command.Morph || map.supports(step.type, step.tile));
    }

    /** True once every building is finished and the builder is inside. */
    private boolean build() {
        BuildStep before = next;
        UnitState unfinished = null;
        next = null;
        for (BuildStep step : wall.steps) {
            UnitState building = buildingOf(step);
            if (step.gate) {
                crew.gateId = building == null ? -1 : building.id;
            }
            if (building == null && next == null) {
                next = step;
            }
            if (building != null && !building.completed && unfinished == null) {
                unfinished = building;
            }
        }
        tries = next == before ? tries : 0;
        if (crew.unit(builderId) == null || crew.unit(builderId).type != worker) {
            builderId = -1;
        }
        // The bot must first remove what the plan assumes to be gone.
        if (Lists.any(wall.assumedGone, neutral -> !neutral.destroyed)) {
            return false;
        }
        boolean ready = next != null && isReady(next);
        // Only a terran building needs its builder to stay.
        if (unfinished != null && worker == Kind.SCV && !unfinished.kind().has(Kind.Trait.Addon)) {
            resume(unfinished);
        } else if (next != null && next.command == BuildStep.Command.Build) {
            if (builderId >= 0 || needs.isEmpty()) {
                place(ready);
            }
        } else {
            if (ready) {
                morphOrAddOn();
            }
            if (builderId >= 0) {
                comeHome(crew.unit(builderId));
            }
        }
        return next == null && unfinished == null && builderId < 0;
    }

    private UnitState builderFor(Pixel site) {
        builderId = builderId < 0 ? recruit(worker, site) : builderId;
        if (builderId < 0
                && !Lists.any(
                        crew.player.units, one -> one.type == worker && one.available && !uses(one.id))) {
            needs.add(worker);
        }
        return crew.unit(builderId);
    }

    /** The plugs make way for a builder that is outside, unless they are still to come. */
    private int walkBuilder(UnitState builder, Pixel goal) {
        crew.wantsPlugsAside |= crew.isInside(goal) && !crew.isInside(builder.position)
                && builder.position.distanceTo(wall.center) < Crew.OPENS_WITHIN
                && Lists.any(plugIds, id -> id >= 0);
        return crew.walk(builder, goal);
    }

    private void resume(UnitState building) {
        UnitState builder = builderFor(building.position);
        if (builder == null || builder.constructing) {
            return;
        }
        if (builder.position.distanceTo(building.position) < Crew.OPENS_WITHIN) {
            crew.give(new WallOrder(WallOrder.Kind.Resume, builder.id, null, null, building.id));
        } else {
            walkBuilder(builder, rest.nearest(building.position));
        }
    }

    private void place(boolean ready) {
        Pixel site = next.center();
        UnitState builder = builderFor(site);
        if (builder == null) {
            return;
        }
        int patience = builder.constructing ? 3 * Crew.REPLAN_FRAMES : Crew.ORDER_FRAMES;
        if (tries > 0 && crew.framesSinceOrder(builder.id) < patience) {
            return;
        }
        // The game refuses a site that has not been seen, so after a few tries the builder goes right there.
        Pixel stand = tries % 4 == 3           ? site
                : next.builderPosition != null ? next.builderPosition
                                               : rest.nearest(site);
        if (builder.position.distanceTo(stand) > ARRIVED_WITHIN) {
            int setbacks = walkBuilder(builder, stand);
            boolean isFar = builder.position.distanceTo(site) > Crew.OPENS_WITHIN;
            // A worker that the miners have shut in hands the job to another.
            int other = isFar && setbacks > 1 ? recruit(worker, site) : -1;
            builderId = other < 0 ? builderId : other;
            // Something may stand in its place, and then anywhere near will do.
            if (isFar || setbacks == 0) {
                return;
            }
        }
        if (ready && crew.framesSinceOrder(builder.id) >= Crew.ORDER_FRAMES) {
            tries++;
            crew.give(WallOrder.of(WallOrder.Kind.Step, builder.id, next));
        }
    }

    private void morphOrAddOn() {
        UnitState parent = Lists.first(crew.player.units,
                one
                -> one.kind().isBuilding() && one.completed
                        && one.kind().tileAt(one.position).equals(next.builderTile));
        if (parent != null) {
            crew.give(WallOrder.of(WallOrder.Kind.Step, parent.id, next));
        }
    }

    private void comeHome(UnitState builder) {
        Pixel home = rest.nearest(wall.center);
        if (!crew.isInside(builder.position) || builder.position.distanceTo(home) > 2 * ARRIVED_WITHIN) {
            walkBuilder(builder, home);
        } else {
            crew.orders.add(WallOrder.move(builder.id, home, false));
            builderId = -1;
        }
    }

    private boolean letThrough(int unitId, boolean outwards) {
        if (!wall.wayOut.isEmpty() && !uses(unitId)) {
            travellers.computeIfAbsent(unitId, id -> new Traveller()).outwards = outwards;
        }
        return travellers.containsKey(unitId);
    }

    /** False once the unit is through, or has been given up. */
    private boolean lead(UnitState walker, Traveller traveller) {
        Pixel at = walker.position;
        if (traveller.passage == null) {
            // A tile that the wall runs through is neither inside nor outside, so the tiles round it count
            // too.
            boolean mayBeInside = false;
            for (int cell = 0; cell < 9; cell++) {
                mayBeInside |= crew.isInside(new Pixel(at.x + cell % 3 * 32 - 32, at.y + cell / 3 * 32 - 32));
            }
            if (traveller.outwards ? !mayBeInside : crew.isInside(at)) {
                return false;
            }
            List<Pixel> way = new ArrayList<>(wall.wayOut);
            if (!traveller.outwards) {
                Collections.reverse(way);
            }
            if (at.distanceTo(way.get(0)) > Crew.OPENS_WITHIN) {
                return crew.walk(walker, way.get(0)) * Crew.REPLAN_FRAMES < GIVE_UP_FRAMES;
            }
            // The way may begin in a corridor, which the plugs need.
            if (!traveller.outwards) {
                way.add(rest.nearest(way.get(way.size() - 1)));
            }
            traveller.passage = new Trip(way, crew.player.frame);
        }
        Trip passage = traveller.passage;
        crew.wantsGateUp |= crew.gateId >= 0;
        crew.wantsPlugsAside = true;
        if (!crew.isGateInTheWay() && (passage.hasBegun() || arePlugsAside())) {
            passage.lead(walker, crew.player.frame, crew.orders);
        }
        // On its way to the first waypoint it may pass near the last, so near is enough only once it has
        // stopped.
        int within = walker.idle ? 2 * ARRIVED_WITHIN : ARRIVED_WITHIN / 2;
        boolean isThrough =
                at.distanceTo(passage.goal()) <= within && crew.isInside(at) != traveller.outwards;
        return !isThrough && passage.framesWithoutProgress(crew.player.frame) < GIVE_UP_FRAMES;
    }

    /** A plug that has stepped aside may still stand in a traveller's way, and then goes further. */
    private boolean isJammed() {
        return Lists.any(travellers.values(),
                one
                -> one.passage != null
                        && one.passage.framesWithoutProgress(crew.player.frame) > Crew.REPLAN_FRAMES);
    }

    private boolean arePlugsAside() {
        for (int index = 0; index < plugIds.size(); index++) {
            UnitState plug = crew.unit(plugIds.get(index));
            if (plug != null
                    && plug.position.distanceTo(wall.plugs.get(index).position) < 2 * ARRIVED_WITHIN) {
                return false;
            }
        }
        return true;
    }

    /** True if every plug holds its place. */
    private boolean placePlugs() {
        boolean allHold = true;
        List<Pixel> taken = new ArrayList<>();
        Map<Integer, Integer> spareByType = new HashMap<>();
        crew.player.units.forEach(one -> spareByType.merge(one.type, one.available ? 1 : 0, Integer::sum));
        for (int index = 0; index < plugIds.size(); index++) {
            Plan.Plug plug = wall.plugs.get(index);
            if (crew.unit(plugIds.get(index)) == null || crew.unit(plugIds.get(index)).type != plug.type) {
                plugIds.set(index, -1);
            }
            if (next == null && spareByType.merge(plug.type, -1, Integer::sum) < 0) {
                needs.add(plug.type);
            }
            if (plugIds.get(index) < 0 && next == null && builderId < 0) {
                plugIds.set(index, recruit(plug.type, plug.position));
            }
            UnitState walker = crew.unit(plugIds.get(index));
            if (walker != null && crew.wantsPlugsAside) {
                Pixel aside = isJammed() ? rest.home : rest.nearest(plug.position, taken);
                taken.add(aside);
                if (walker.position.distanceTo(aside) > ARRIVED_WITHIN) {
                    crew.walk(walker, aside);
                }
            }
            allHold &= walker != null && !crew.wantsPlugsAside && hold(walker, plug);
        }
        return allHold;
    }

    private boolean hold(UnitState walker, Plan.Plug plug) {
        int off = Math.max(
                Math.abs(walker.position.x - plug.position.x), Math.abs(walker.position.y - plug.position.y));
        if (off <= plug.slack && walker.holding) {
            return true;
        }
        if (off <= plug.slack && walker.idle) {
            crew.give(WallOrder.of(WallOrder.Kind.Hold, walker.id, null));
        } else {
            crew.walk(walker, aimOf(plug));
        }
        return false;
    }

    /**
     * The game stops a unit as soon as it touches a building that it would touch at its goal too.
     * So a plug that is planned right against one is sent a pixel off, if its slack allows.
     */
    private Pixel aimOf(Plan.Plug plug) {
        for (int dy : new int[] {0, -1, 1}) {
            for (int dx : new int[] {0, -1, 1}) {
                Pixel aim = new Pixel(plug.position.x + dx, plug.position.y + dy);
                Box around = Kind.of(plug.type).boxAt(aim).grown(1);
                if (plug.slack > 0
                        && !Lists.any(crew.player.units,
                                one -> one.kind().isBuilding() && one.box().overlaps(around))) {
                    return aim;
                }
            }
        }
        return plug.position;
    }
}
