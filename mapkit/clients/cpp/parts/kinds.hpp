// ---- Facts about the unit types, so that nothing but the adapter depends on BWAPI. ----

namespace detail {
constexpr int mapRevealer = 101, commandCenter = 106, missileTurret = 124, hatchery = 131, lair = 132,
              hive = 133, greaterSpire = 137, spire = 141, creepColony = 143, sporeColony = 144,
              sunkenColony = 146, pylon = 156, photonCannon = 162, mineralField = 176, geyser = 188,
              startLocation = 214, scv = 7;

// For zerg, terran and protoss.
constexpr std::array<int, 3> workers{41, scv, 64}, gasBuildings{149, 110, 157};

// Pixels, with both ends included.
struct Box {
    int left = 0, top = 0, right = 0, bottom = 0;

    static Box ofTiles(TilePosition tile, int width, int height) {
        return {32 * tile.x, 32 * tile.y, 32 * (tile.x + width) - 1, 32 * (tile.y + height) - 1};
    }
    Box grown(int pixels) const { return {left - pixels, top - pixels, right + pixels, bottom + pixels}; }
    bool overlaps(const Box& other) const {
        return left <= other.right && other.left <= right && top <= other.bottom && other.top <= bottom;
    }
    bool operator==(const Box& other) const {
        return left == other.left && top == other.top && right == other.right && bottom == other.bottom;
    }
};

struct Kind {
    enum Trait { Flies, Collides, NeedsPower, NeedsCreep, SpreadsCreep, Depot, GasBuilding, Addon };

    int left = 0, up = 0, right = 0, down = 0;  // the box, from the centre
    int width = 0, height = 0;                  // in tiles, and 0 unless it is a building or a resource
    int minerals = 0, gas = 0, traits = 0;
    int required[3] = {};  // the buildings that must be finished first, and then zeros

    bool has(Trait trait) const { return (traits >> trait & 1) != 0; }
    bool isBuilding() const { return width > 0; }
    Box boxAt(Position at) const { return {at.x - left, at.y - up, at.x + right, at.y + down}; }
    Box footprintAt(TilePosition tile) const { return Box::ofTiles(tile, width, height); }
    Position centerAt(TilePosition tile) const {
        return {32 * tile.x + 16 * width, 32 * tile.y + 16 * height};
    }
    TilePosition tileAt(Position at) const { return {(at.x - 16 * width) / 32, (at.y - 16 * height) / 32}; }
};

constexpr int kindCount = 228;

// An id that is no type's gets a kind with no size and no traits.
inline const Kind& kindOf(int type) {
    static constexpr Kind kinds[kindCount + 1] = {
        // UNIT_TABLE
    };
    return kinds[type >= 0 && type < kindCount ? type : kindCount];
}

// The box of a Neutral or a UnitState.
template <class Thing>
Box boxOf(const Thing& thing) {
    return kindOf(thing.type).boxAt(thing.position);
}

// What a building was before it morphed, or -1.
inline int morphedFrom(int type) {
    if (type == sporeColony || type == sunkenColony) return creepColony;
    return type == hive ? lair : type == lair ? hatchery : type == greaterSpire ? spire : -1;
}

// Whether a building is of the wanted type or has morphed from it.
inline bool servesAs(int type, int wanted) {
    return type == wanted || (type >= 0 && servesAs(morphedFrom(type), wanted));
}

inline Position middleOf(TilePosition tile) { return {32 * tile.x + 16, 32 * tile.y + 16}; }
inline TilePosition tileOf(Position position) { return {position.x >> 5, position.y >> 5}; }
}  // namespace detail
