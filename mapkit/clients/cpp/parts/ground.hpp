// ---- Exactly where a unit can stand. ----

namespace detail {
// The pixels of one tile. Bit x of element y stands for the pixel x across and y down.
using Pixels = std::array<std::uint32_t, 32>;

// The bits from `low` to `high`, as far as they lie within 0 to 31.
inline std::uint32_t bitsBetween(int low, int high) {
    if (low > 31 || high < 0) return 0;
    return ~0u << (std::max)(low, 0) & ~0u >> (31 - (std::min)(high, 31));
}

// The terrain, and the boxes of the neutrals and buildings that stand on it.
class Ground {
public:
    // No unit that walks reaches further from its centre.
    static constexpr int reach = 32;

    Ground(int width, int height) : width_(width), height_(height), obstacles_(blocksAcross * blocksAcross) {}

    int width() const { return width_; }
    int height() const { return height_; }
    bool hasTerrain() const { return !cliffs_.empty(); }

    // `walkable` has a value for each walk tile, row by row, which is 0 where no unit can walk.
    template <class Grid>
    void setTerrain(const Grid& walkable) {
        cliffs_.assign(static_cast<std::size_t>(width_ * (4 * height_ + 8)), 0xFFF);
        for (int y = 0; y < 4 * height_; ++y) {
            int window = 0xF00;
            for (int x = 0; x <= width_; ++x) {
                int next = 15;
                if (x < width_) {
                    const auto* cell = &item(walkable, 4 * (y * width_ + x));
                    next = !cell[0] + 2 * !cell[1] + 4 * !cell[2] + 8 * !cell[3];
                }
                window = window >> 4 | next << 8;
                if (x > 0) item(cliffs_, rowIndex(x - 1, y)) = static_cast<std::uint16_t>(window);
            }
        }
    }

    void add(const Box& box, bool isBuilding) {
        eachBlock(box, [&](Obstacles& block) { block.push_back({box, isBuilding}); });
    }

    void remove(const Box& box, bool isBuilding) {
        eachBlock(box, [&](Obstacles& block) {
            const auto found = std::find(block.begin(), block.end(), std::make_pair(box, isBuilding));
            if (found != block.end()) block.erase(found);
        });
    }

    // For each pattern of 12 unwalkable walk tiles in a row, the centres in the middle 4 that it rules out.
    static std::vector<std::uint32_t> shadowsOf(const Kind& unit) {
        std::vector<std::uint32_t> shadows(4096);
        for (int cell = 0; cell < 12; ++cell) {
            const std::uint32_t own = bitsBetween(8 * cell - 32 - unit.right, 8 * cell - 25 + unit.left);
            for (int lower = 0; lower < 1 << cell; ++lower)
                item(shadows, 1 << cell | lower) = item(shadows, lower) | own;
        }
        return shadows;
    }

    // The centres within a tile at which the unit touches nothing.
    Pixels room(TilePosition tile, const Kind& unit, const std::vector<std::uint32_t>& shadows,
                bool avoidsBuildings) const {
        Pixels free;
        free.fill(~0u);
        const auto ruleOut = [&](std::uint32_t columns, int top, int bottom) {
            for (int y = (std::max)(top, 0); columns && y <= (std::min)(bottom, 31); ++y)
                item(free, y) &= ~columns;
        };
        if (unit.has(Kind::Flies)) return free;
        for (int row = -4; row < 8; ++row) {
            const std::uint32_t columns = item(shadows, item(cliffs_, rowIndex(tile.x, 4 * tile.y + row)));
            ruleOut(columns, 8 * row - unit.down, 8 * row + 7 + unit.up);
        }
        const int x = 32 * tile.x, y = 32 * tile.y;
        for (const auto& [box, isBuilding] : item(obstacles_, tile.y / 4 * blocksAcross + tile.x / 4)) {
            if (isBuilding && !avoidsBuildings) continue;
            ruleOut(bitsBetween(box.left - unit.right - x, box.right + unit.left - x),
                    box.top - unit.down - y, box.bottom + unit.up - y);
        }
        return free;
    }

private:
    using Obstacles = std::vector<std::pair<Box, bool>>;
    // Obstacles are filed under each block of 4x4 tiles from which a unit can touch them.
    static constexpr int blocksAcross = 64;

    int rowIndex(int tileX, int walkY) const { return tileX * (4 * height_ + 8) + walkY + 4; }

    template <class Visit>
    void eachBlock(const Box& box, Visit visit) {
        const Box around = box.grown(reach);
        for (int y = (std::max)(around.top, 0) / 128; y <= around.bottom / 128 && y < blocksAcross; ++y)
            for (int x = (std::max)(around.left, 0) / 128; x <= around.right / 128 && x < blocksAcross; ++x)
                visit(item(obstacles_, y * blocksAcross + x));
    }

    int width_, height_;
    // For each column of tiles and each row of walk tiles, which of the 12 in and beside it are unwalkable.
    std::vector<std::uint16_t> cliffs_;
    std::vector<Obstacles> obstacles_;
};

// Takes out of `free` the pixels that a unit can reach from the first of them, and returns those.
inline Pixels takeConnected(Pixels& free) {
    Pixels taken{};
    const auto take = [&](int y, std::uint32_t seeds) {
        std::uint32_t& row = item(free, y);
        seeds &= row;
        if (!seeds) return false;
        // Each round spreads the seeds twice as far along their runs of free pixels.
        std::uint32_t rightwards = row, leftwards = row;
        for (int step = 1; step < 32 && seeds != row; step *= 2) {
            seeds |= (seeds << step & rightwards) | (seeds >> step & leftwards);
            rightwards &= rightwards << step;
            leftwards &= leftwards >> step;
        }
        item(taken, y) |= seeds;
        row &= ~seeds;
        return true;
    };
    int top = 0;
    while (top < 31 && !item(free, top)) ++top;
    for (bool grew = take(top, item(free, top) & (0u - item(free, top))); grew;) {
        grew = false;
        for (int y = top + 1; y < 32; ++y) take(y, item(taken, y - 1));
        for (int y = 30; y >= top; --y) grew |= take(y, item(taken, y + 1));
    }
    return taken;
}
}  // namespace detail
