// ---- Routes for any type of unit, on the ground as it is now. ----

namespace detail {
// Keeps a graph for each size of unit that is asked about, with and without the players' buildings.
class Pathfinder {
public:
    Pathfinder(int width, int height) : ground(width, height) {}

    void change(const Box& box, bool isBuilding, bool stands) {
        stands ? ground.add(box, isBuilding) : ground.remove(box, isBuilding);
        for (auto& entry : graphs_) entry.second.forget(box, isBuilding);
    }

    std::optional<int> distance(Position from, Position to, UnitType type, Buildings buildings) const {
        const std::lock_guard<std::mutex> lock(searching_);
        TileGraph* graph = graphFor(from, to, type, buildings);
        return graph ? graph->distance(from, to) : std::nullopt;
    }

    std::vector<Position> route(Position from, Position to, UnitType type, Buildings buildings) const {
        const std::lock_guard<std::mutex> lock(searching_);
        TileGraph* graph = graphFor(from, to, type, buildings);
        return graph ? graph->route(from, to) : std::vector<Position>();
    }

    Ground ground;

private:
    using Key = std::array<int, 5>;  // the unit's box, and whether it avoids buildings

    bool isOnMap(Position at) const {
        return at.x >= 0 && at.y >= 0 && at.x < 32 * ground.width() && at.y < 32 * ground.height();
    }

    // Null if a position is off the map, or if the type is none that moves.
    TileGraph* graphFor(Position from, Position to, UnitType type, Buildings buildings) const {
        if (!ground.hasTerrain())
            throw std::logic_error("mapkit: routes need the runtime part; run `mapkit analyze` again");
        const Kind& kind = kindOf(type);
        const bool flies = kind.has(Kind::Flies), avoids = buildings == Buildings::Avoid;
        const int reach = (std::max)({kind.left, kind.up, kind.right, kind.down});
        const bool walks = !kind.isBuilding() && reach > 0 && reach <= Ground::reach;
        if (!isOnMap(from) || !isOnMap(to) || !(flies || walks)) return nullptr;
        const Key key = flies ? Key{} : Key{kind.left, kind.up, kind.right, kind.down, avoids};
        return &graphs_.try_emplace(key, ground, kind, avoids).first->second;
    }

    mutable std::map<Key, TileGraph> graphs_;
    mutable std::mutex searching_;
};

// The choke point nearest to a step between two areas, or two if the step cuts the corner of a third.
inline std::vector<const ChokePoint*> chokesAtStep(const Area& from, const Area& to, Position step) {
    const auto detour = [&](const ChokePoint* choke) {
        const auto& [one, other] = choke->ends;
        return 1 + straight(one, step) + straight(step, other) - straight(one, other);
    };
    std::vector<std::vector<const ChokePoint*>> chains;
    for (const ChokePoint* choke : from.chokePoints) {
        const Area* beyond = choke->areas[choke->areas[0] == &from];
        if (beyond == &to) chains.push_back({choke});
        for (const ChokePoint* second : beyond->chokePoints)
            if (beyond != &to && contains(second->areas, &to)) chains.push_back({choke, second});
    }
    const auto* best = cheapest(chains, [&](const std::vector<const ChokePoint*>& chain) {
        return detour(chain[0]) + (chain.size() > 1 ? detour(chain[1]) : 0);
    });
    return best ? *best : std::vector<const ChokePoint*>();
}
}  // namespace detail
