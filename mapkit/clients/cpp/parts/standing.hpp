// ---- The players' buildings that stand now, and the power and creep that they give. ----

namespace detail {
struct Standing {
    std::map<int, UnitState> byId;
    std::function<bool(TilePosition)> creepTest;

    template <class Test>
    bool any(Test test) const {
        return std::any_of(byId.begin(), byId.end(),
                           [&](const auto& entry) { return test(entry.second, kindOf(entry.second.type)); });
    }

    bool covers(const Box& tiles) const {
        return any([&](const UnitState& unit, const Kind& kind) {
            return kind.footprintAt(kind.tileAt(unit.position)).overlaps(tiles);
        });
    }

    bool powers(Position center) const {
        return any([&](const UnitState& unit, const Kind&) {
            constexpr int columnsByRow[] = {8, 8, 7, 6, 3};
            const int dx = center.x - unit.position.x, dy = center.y - unit.position.y;
            return unit.type == pylon && unit.own && unit.completed && std::abs(dx) < 256 &&
                   std::abs(dy) < 160 && (dx < 0 ? ~dx : dx) / 32 < columnsByRow[(dy < 0 ? ~dy : dy) / 32];
        });
    }

    bool hasCreep(TilePosition tile) const {
        if (creepTest) return creepTest(tile);
        return any([&](const UnitState& unit, const Kind& kind) {
            const double dx = middleOf(tile).x - unit.position.x, dy = middleOf(tile).y - unit.position.y;
            const bool spreads =
                kind.has(Kind::SpreadsCreep) && (unit.completed || morphedFrom(unit.type) >= 0);
            return spreads && 25 * dx * dx + 64 * dy * dy <= 25 * 320 * 320;
        });
    }
};
}  // namespace detail
