// ---- Where one player may build. Make one with Map::getPlacement and keep it for the game. ----

class Placement {
public:
    // Keeps the tiles of a plan's buildings, plugs and way out: they count as reserved, and no slot on them
    // is offered.
    void reserve(const Plan& plan) {
        for (const BuildStep& step : plan.steps) mark(step.tile, step.width, step.height, planned);
        for (const Plug& plug : plan.plugs) markWalk(plug.position, plug.position);
        for (std::size_t end = 1; end < plan.wayOut.size(); ++end)
            markWalk(plan.wayOut[end - 1], plan.wayOut[end]);
    }

    // The same, and the tiles of the wall's upgrade.
    void reserve(const Wall& wall) {
        reserve(static_cast<const Plan&>(wall));
        for (const BuildStep& step : wall.upgradeSteps) mark(step.tile, step.width, step.height, planned);
    }

    // Keeps a site while a worker is on its way there, so that it is not offered twice.
    void reserve(UnitType type, TilePosition tile) {
        mark(tile, detail::kindOf(type).width, detail::kindOf(type).height, claimed);
    }
    void release(UnitType type, TilePosition tile) {
        eachOnMap(tile, detail::kindOf(type).width, detail::kindOf(type).height,
                  [&](int index) { detail::item(tiles_, index) &= kept | planned; });
    }

    // Whether any of these tiles is kept for a depot, a mineral line, a defence, a slot or by `reserve`.
    bool isReserved(TilePosition tile, int width = 1, int height = 1) const {
        return any(tile, width, height, kept | planned | claimed);
    }

    // The best site at a base, by default the main, where this building can be begun now: it is free, has
    // power or creep, and is off what you have reserved. Turrets, cannons and colonies get the defence sites.
    std::optional<TilePosition> nextSite(UnitType type, const Base* base = nullptr) const {
        using detail::Kind;
        if (!base) base = start_->main;
        const Kind& kind = detail::kindOf(type);
        if (kind.has(Kind::GasBuilding)) return freeGeyser(*base);
        const Defenses& defenses = base->defenses[race_];
        const Slots& slots = base->slots[race_];
        std::vector<TilePosition> sites;
        if (kind.has(Kind::Depot)) sites = {base->location};
        if (type == detail::missileTurret || type == detail::photonCannon || type == detail::creepColony)
            sites = defenses.tiles;
        if (type == detail::pylon || type == detail::creepColony)
            sites.insert(sites.end(), slots.sources.begin(), slots.sources.end());
        if (type == detail::pylon && defenses.pylon)
            sites.insert(base->starting ? sites.end() : sites.begin(), *defenses.pylon);
        // Slots are too near the minerals for a command center or a nexus, and a pylon would waste one.
        const bool takesSlot = (!kind.has(Kind::Depot) || type == detail::hatchery) &&
                               !kind.has(Kind::Addon) && type != detail::pylon;
        for (const Slot& slot : slots.slots) {
            const bool fits = widthOf(slot) == kind.width && heightOf(slot) >= kind.height;
            if (takesSlot && fits && (!takesAddon(type) || (slot.addon && isFree(addonTile(slot), 2, 2))))
                sites.push_back(slot.tile);
        }
        const TilePosition* site = detail::first(sites, [&](TilePosition tile) {
            return isFree(tile, kind.width, kind.height) && map_->supports(type, tile);
        });
        return site ? std::optional<TilePosition>(*site) : std::nullopt;
    }

    // The main's best free slot of this size that passes your own test, or null.
    template <class Test>
    const Slot* nextSlot(SlotSize size, Test isUsable) const {
        return detail::first(start_->slots[race_].slots, [&](const Slot& slot) {
            return slot.size == size && isFree(slot.tile, widthOf(slot), heightOf(slot)) &&
                   (!slot.addon || isFree(addonTile(slot), 2, 2)) && isUsable(slot);
        });
    }

    // Likewise the best 2x2 site for a pylon or a creep colony. Those that the slots need come first.
    template <class Test>
    std::optional<TilePosition> nextSource(Test isUsable) const {
        for (const TilePosition& tile : start_->slots[race_].sources)
            if (isFree(tile, 2, 2) && isUsable(tile)) return tile;
        return std::nullopt;
    }

private:
    friend class Map;
    enum : std::uint8_t { kept = 1, planned = 2, claimed = 4 };

    Placement(const Map& map, const Start& start, Race race)
        : map_(&map),
          start_(&start),
          race_(race),
          tiles_(static_cast<std::size_t>(map.width() * map.height())) {
        for (const Base& base : map.bases()) {
            mark(base.location, 4, 3, kept);
            for (const TilePosition& tile : base.mineralLine) mark(tile, 1, 1, kept);
            for (const TilePosition& tile : base.defenses[race].tiles) mark(tile, 2, 2, kept);
            if (const auto& pylon = base.defenses[race].pylon) mark(*pylon, 2, 2, kept);
        }
        for (const TilePosition& tile : start.slots[race].sources) mark(tile, 2, 2, kept);
        for (const Slot& slot : start.slots[race].slots) {
            mark(slot.tile, widthOf(slot), heightOf(slot), kept);
            if (slot.addon) mark(addonTile(slot), 2, 2, kept);
        }
    }

    bool isFree(TilePosition tile, int width, int height) const {
        return !any(tile, width, height, planned | claimed) && !map_->isUsed(tile, width, height);
    }

    std::optional<TilePosition> freeGeyser(const Base& base) const {
        for (const Neutral* geyser : base.geysers) {
            const bool isBare = geyser->type == detail::geyser && !map_->buildings().count(geyser->unitId);
            if (isBare && !any(geyser->topLeft, 4, 2, claimed)) return geyser->topLeft;
        }
        return std::nullopt;
    }

    // The factory, the starport and the science facility.
    static bool takesAddon(int type) { return type == 113 || type == 114 || type == 116; }
    static int widthOf(const Slot& slot) { return 4 - static_cast<int>(slot.size); }
    static int heightOf(const Slot& slot) { return slot.size == SlotSize::Large ? 3 : 2; }
    static TilePosition addonTile(const Slot& slot) { return {slot.tile.x + 4, slot.tile.y + 1}; }

    template <class Visit>
    void eachOnMap(TilePosition tile, int width, int height, Visit visit) const {
        for (int y = (std::max)(tile.y, 0); y < map_->height() && std::int64_t{y} - tile.y < height; ++y)
            for (int x = (std::max)(tile.x, 0); x < map_->width() && std::int64_t{x} - tile.x < width; ++x)
                visit(y * map_->width() + x);
    }

    void mark(TilePosition tile, int width, int height, std::uint8_t use) {
        eachOnMap(tile, width, height, [&](int index) { detail::item(tiles_, index) |= use; });
    }

    // Marks the tiles that a tank, which is 32 px square, touches on a straight walk.
    void markWalk(Position from, Position to) {
        const int dx = to.x - from.x, dy = to.y - from.y, steps = (std::abs(dx) + std::abs(dy)) / 8 + 1;
        for (int step = 0; step <= steps; ++step) {
            const int left = from.x + dx * step / steps - 16, top = from.y + dy * step / steps - 16;
            mark({left / 32, top / 32}, left % 32 ? 2 : 1, top % 32 ? 2 : 1, planned);
        }
    }

    bool any(TilePosition tile, int width, int height, int uses) const {
        int found = 0;
        eachOnMap(tile, width, height, [&](int index) { found |= detail::item(tiles_, index); });
        return (found & uses) != 0;
    }

    const Map* map_;
    const Start* start_;
    Race race_;
    std::vector<std::uint8_t> tiles_;
};

inline Placement Map::getPlacement(const Start& start, Race race) const { return {*this, start, race}; }
