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

    // Whether any of these tiles is kept for a depot, a mineral line, a defence, a slot or a reserved plan.
    bool isReserved(TilePosition tile, int width = 1, int height = 1) const {
        return any(tile, width, height, kept | planned);
    }

    // The best slot of this size for which `isUsable(slot)` is true, or null. The bot knows what is built.
    template <class Test>
    const Slot* nextSlot(SlotSize size, Test isUsable) const {
        for (const Slot& slot : slots_->slots) {
            const bool addonIsFree = !slot.addon || !any(addonTile(slot), 2, 2, planned);
            const bool isFree = addonIsFree && !any(slot.tile, widthOf(slot), heightOf(slot), planned);
            if (slot.size == size && isFree && isUsable(slot)) return &slot;
        }
        return nullptr;
    }

    // Likewise the best 2x2 site for a pylon or a creep colony. Those that the slots need come first.
    template <class Test>
    std::optional<TilePosition> nextSource(Test isUsable) const {
        for (const TilePosition& tile : slots_->sources)
            if (!any(tile, 2, 2, planned) && isUsable(tile)) return tile;
        return std::nullopt;
    }

private:
    friend class Map;
    enum : std::uint8_t { kept = 1, planned = 2 };

    Placement(int width, int height, const std::vector<Base>& bases, const Start& start, Race race)
        : width_(width),
          height_(height),
          tiles_(static_cast<std::size_t>(width * height)),
          slots_(&start.slots[race]) {
        for (const Base& base : bases) {
            mark(base.location, 4, 3, kept);
            for (const TilePosition& tile : base.mineralLine) mark(tile, 1, 1, kept);
            for (const TilePosition& tile : base.defenses[race].tiles) mark(tile, 2, 2, kept);
            if (const auto& pylon = base.defenses[race].pylon) mark(*pylon, 2, 2, kept);
        }
        for (const TilePosition& tile : slots_->sources) mark(tile, 2, 2, kept);
        for (const Slot& slot : slots_->slots) {
            mark(slot.tile, widthOf(slot), heightOf(slot), kept);
            if (slot.addon) mark(addonTile(slot), 2, 2, kept);
        }
    }

    static int widthOf(const Slot& slot) { return 4 - static_cast<int>(slot.size); }
    static int heightOf(const Slot& slot) { return slot.size == SlotSize::Large ? 3 : 2; }
    static TilePosition addonTile(const Slot& slot) { return {slot.tile.x + 4, slot.tile.y + 1}; }

    template <class Visit>
    void eachOnMap(TilePosition tile, int width, int height, Visit visit) const {
        for (int y = (std::max)(tile.y, 0); y < height_ && std::int64_t{y} - tile.y < height; ++y)
            for (int x = (std::max)(tile.x, 0); x < width_ && std::int64_t{x} - tile.x < width; ++x)
                visit(y * width_ + x);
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

    int width_, height_;
    std::vector<std::uint8_t> tiles_;
    const Slots* slots_;
};
