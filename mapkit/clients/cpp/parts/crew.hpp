// ---- Giving orders to the units at a wall, and working its gate for them. ----

namespace detail {
// A unit keeps its errand for as long as it is asked in every frame to walk to the same goal.
class Crew {
public:
    // Long enough for the game to show the effect of an order, at any latency.
    static constexpr int orderFrames = 24;
    // A walk that passes no waypoint for this long is planned again.
    static constexpr int replanFrames = 120;
    // The wall opens only for a unit that is this near.
    static constexpr int opensWithin = 256;

    Crew(const Map& map, const Wall& wall) : map_(&map), wall_(&wall) {}

    void beginFrame(const PlayerState& state) {
        player = state;
        orders.clear();
        earlierErrands_ = std::exchange(errands_, {});
        wantsGateUp = wantsPlugsAside = false;
    }

    const UnitState* unit(int id) const {
        return first(player.units, [&](const UnitState& one) { return one.id == id; });
    }

    bool isInside(Position position) const { return wall_->isInside(tileOf(position)); }
    bool isGateInTheWay() const { return unit(gateId) && !unit(gateId)->lifted; }

    int framesSinceOrder(int unitId) const {
        const auto last = orderedAt_.find(unitId);
        return last == orderedAt_.end() ? 1 << 20 : player.frame - last->second;
    }

    // Gives an order unless the unit has just had one.
    void give(const WallOrder& order) {
        if (framesSinceOrder(order.unitId) < orderFrames) return;
        orderedAt_[order.unitId] = player.frame;
        orders.push_back(order);
    }

    // Leads a unit round the buildings, since the game plans its routes as if there were none.
    // Returns how often the unit has got stuck on the way.
    int walk(const UnitState& walker, Position goal) {
        Errand& errand = errands_[walker.id];
        const auto earlier = earlierErrands_.find(walker.id);
        if (earlier != earlierErrands_.end() && earlier->second.goal == goal) errand = earlier->second;
        errand.goal = goal;
        if (errand.trip && errand.trip->framesWithoutProgress(player.frame) > replanFrames) {
            errand.trip.reset();
            ++errand.setbacks;
        }
        if (!errand.trip && !(errand.needsGate && isGateInTheWay())) plan(walker, errand);
        wantsGateUp |= errand.needsGate;
        if (errand.trip) errand.trip->lead(walker, player.frame, orders);
        return errand.setbacks;
    }

    // Lifts or lands the gate as this frame's errands want it. True if it stands in its place, or there is
    // none.
    bool workGate() {
        const UnitState* gate = unit(gateId);
        if (!gate) return true;
        const BuildStep* step = first(wall_->steps, [](const BuildStep& one) { return one.gate; });
        const bool isInPlace = !gate->lifted && gate->position == kindOf(step->type).centerAt(step->tile);
        if (!gate->lifted && gate->completed && (wantsGateUp || !isInPlace))
            give({WallOrder::Lift, gate->id});
        if (gate->lifted && !wantsGateUp && gate->idle) give({WallOrder::Land, gate->id, {}, step});
        return isInPlace;
    }

    PlayerState player;
    std::vector<WallOrder> orders;
    int gateId = -1;
    bool wantsGateUp = false, wantsPlugsAside = false;

private:
    struct Errand {
        std::optional<Trip> trip;
        Position goal;
        int setbacks = 0;
        bool needsGate = false;
    };

    void plan(const UnitState& walker, Errand& errand) {
        // An SCV ends within what it has built, and which side it comes out on is not known until it has.
        const auto traps = [&](const UnitState& one) {
            return kindOf(one.type).isBuilding() && !one.lifted && boxOf(one).overlaps(boxOf(walker));
        };
        if (first(player.units, traps)) return give({WallOrder::Move, walker.id, errand.goal});
        const std::vector<Position> route =
            map_->getWaypoints(walker.position, errand.goal, walker.type, Buildings::Avoid);
        const bool isDetour =
            route.empty() || 32 * count(route) > 2 * straight(walker.position, errand.goal) + 640;
        const bool isNear = straight(walker.position, wall_->center) < 2 * opensWithin;
        // A route that is found while the gate is up may lead under it.
        errand.needsGate |= unit(gateId) && isNear && (isDetour || !isGateInTheWay());
        if (errand.needsGate && isGateInTheWay()) return;
        std::vector<Position> waypoints;
        for (int index = 4; index + 2 < count(route); index += 4) waypoints.push_back(item(route, index));
        waypoints.push_back(errand.goal);
        errand.trip.emplace(waypoints, player.frame);
    }

    const Map* map_;
    const Wall* wall_;
    std::map<int, Errand> errands_, earlierErrands_;  // by unit id, in this frame and the one before
    std::map<int, int> orderedAt_;
};
}  // namespace detail
