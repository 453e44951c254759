// ---- Places behind a wall where a unit is off its buildings, its plugs and its way out. ----

namespace detail {
class RestingPlaces {
public:
    RestingPlaces(const Map& map, const Wall& wall)
        : home(kindOf(commandCenter).centerAt(wall.start)), map_(&map) {
        std::vector<Position> busy;
        for (const Plug& plug : wall.plugs) busy.push_back(plug.position);
        for (std::size_t end = 1; end < wall.wayOut.size(); ++end) {
            const Position from = wall.wayOut[end - 1], to = wall.wayOut[end];
            for (int part = 0; part <= 8; ++part)
                busy.emplace_back(from.x + (to.x - from.x) * part / 8, from.y + (to.y - from.y) * part / 8);
        }
        const TilePosition middle = tileOf(wall.center);
        for (int y = middle.y - reachTiles; y <= middle.y + reachTiles; ++y) {
            for (int x = middle.x - reachTiles; x <= middle.x + reachTiles; ++x) {
                bool isRoomy = true;
                for (int cell = 0; cell < 9 && isRoomy; ++cell)
                    isRoomy = wall.isInside({x + cell % 3 - 1, y + cell / 3 - 1});
                const auto covers = [&](const BuildStep& step) {
                    return kindOf(step.type).footprintAt(step.tile).overlaps(Box::ofTiles({x, y}, 1, 1));
                };
                if (isRoomy && isClearOf(middleOf({x, y}), busy) && !first(wall.steps, covers))
                    places_.push_back(middleOf({x, y}));
            }
        }
    }

    // The nearest one that is free now, and clear of those that are `taken`.
    Position nearest(Position to, const std::vector<Position>& taken = {}) const {
        Position best = home;
        double least = never;
        for (const Position& place : places_) {
            if (straight(place, to) >= least || !isClearOf(place, taken) || map_->isUsed(tileOf(place)))
                continue;
            best = place;
            least = straight(place, to);
        }
        return best;
    }

    Position home;  // the start

private:
    static constexpr int reachTiles = 12;

    static bool isClearOf(Position place, const std::vector<Position>& others) {
        return !first(others, [&](Position other) { return straight(place, other) < 56; });
    }

    const Map* map_;
    std::vector<Position> places_;
};
}  // namespace detail
