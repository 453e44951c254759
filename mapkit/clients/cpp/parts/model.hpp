// ---- What a map holds. Pointers stay valid for as long as their Map lives, and lists hold no null. ----

#ifdef MAPKIT_BWAPI_HPP
using Position = BWAPI::Position;
using WalkPosition = BWAPI::WalkPosition;
using TilePosition = BWAPI::TilePosition;
using UnitType = BWAPI::UnitType;
using Race = BWAPI::Race;
#else
template <int Pixels>
struct Point {
    int x = 0, y = 0;

    Point() = default;
    Point(int across, int down) : x(across), y(down) {}
    bool operator==(const Point& other) const { return x == other.x && y == other.y; }
    bool operator!=(const Point& other) const { return !(*this == other); }
};
using Position = Point<1>;
using WalkPosition = Point<8>;
using TilePosition = Point<32>;
using UnitType = int;  // BWAPI's id
enum class Race { Zerg, Terran, Protoss };
#endif

namespace detail {
// The element at an index that is known to be in range.
template <class List>
auto& item(List& list, int index) {
    return list[static_cast<std::size_t>(index)];
}

template <class List>
int count(const List& list) {
    return static_cast<int>(list.size());
}

// One value for each of zerg, terran and protoss, and an empty one for any other race.
template <class Value>
struct ByRace {
    std::array<Value, 4> values;

    static int index(Race race) { return (std::min)(static_cast<int>(race) & 0xFF, 3); }
    Value& operator[](Race race) { return item(values, index(race)); }
    const Value& operator[](Race race) const { return item(values, index(race)); }
};
}  // namespace detail

struct Base;
struct ChokePoint;

// A mineral field, geyser, building or egg that the game starts with.
struct Neutral {
    int id = 0;
    int unitId = -1;  // BWAPI's Unit::getID(), or -1 if the game does not list this neutral
    UnitType type{};
    Position position;
    TilePosition topLeft;
    int initialAmount = 0;
    bool destroyed = false;
};

// Ground bounded by obstacles and choke points.
struct Area {
    int id = 0;
    Position top;  // its most open point
    int groundHeight = 0;
    std::vector<const ChokePoint*> chokePoints;
    std::vector<const Base*> bases;
};

// Each of these passes wherever the next one does.
enum class UnitSize { None, Zergling, Worker, Dragoon, Ultralisk };

// Units of `type` that hold these positions keep `against` out of a choke point.
struct Block {
    UnitType type{}, against{};
    std::vector<Position> positions;
};

// A straight cut across a passage between two areas.
struct ChokePoint {
    int id = 0;
    Position center;
    std::array<Position, 2> ends;
    int width = 0;
    std::array<const Area*, 2> areas{};
    const Area* highArea = nullptr;  // set on a ramp
    std::vector<const Neutral*> blockingNeutrals;
    UnitSize passes = UnitSize::None;    // the largest that gets through now
    bool blocked = false;                // not even a zergling does
    std::vector<WalkPosition> geometry;  // from one end to the other

    // Only for narrow choke points. `mouths` are in the order of `areas`.
    int length = 0;
    std::vector<Position> mouths;
    std::vector<Block> blocks;
};

// 2x2 sites for static defence, best first. A pylon at `pylon` powers them all.
struct Defenses {
    std::vector<TilePosition> tiles;
    std::optional<TilePosition> pylon;
};

struct Base {
    int id = 0;
    TilePosition location;  // of the resource depot
    Position center;
    const Area* area = nullptr;  // null only for a site on a speck of ground
    bool starting = false, natural = false, island = false;
    std::vector<const Neutral*> minerals, geysers;  // including those that are mined out
    std::vector<const Neutral*> blockingNeutrals;   // must go before the depot can be built
    std::vector<const ChokePoint*> chokePoints;     // an enemy arrives by the first
    std::vector<TilePosition> mineralLine;
    std::optional<Position> mineralLineCenter;
    const Neutral* fleeMineral = nullptr;  // where to send workers that are attacked
    detail::ByRace<Defenses> defenses;     // defenses[race]
};

enum class SlotSize { Large, Medium, Small };  // 4x3, 3x2 and 2x2 tiles

// Room for a building. A pylon or creep colony at any one of `sources`, if there are any, makes it usable.
struct Slot {
    TilePosition tile;
    SlotSize size = SlotSize::Large;
    bool addon = false;
    std::vector<TilePosition> sources;
};

// The slots of one race in a main, each size best first, and the 2x2 sites of their pylons or colonies.
struct Slots {
    std::vector<Slot> slots;
    std::vector<TilePosition> sources;
};

// A hidden 4x3 site, and the site of a pylon that powers it.
struct ProxySite {
    TilePosition tile, pylon;
    int groundDistance = 0;
};

struct OverlordSpot {
    Position position;
    std::string watches;  // "natural", "choke" or "main"
};

struct Start {
    TilePosition location;
    const Base* main = nullptr;
    const Base* natural = nullptr;  // the base taken second, or null
    const Base* front = nullptr;    // the outermost base behind the first outer wall, or null
    std::vector<const ChokePoint*> mainChokes, frontChokes;
    std::vector<const Base*> expansions;  // nearest first
    std::vector<TilePosition> scoutOrder;
    std::vector<ProxySite> proxySites;        // against the player who starts here
    std::vector<OverlordSpot> overlordSpots;  // likewise
    detail::ByRace<Slots> slots;              // slots[race]
};

enum class Command { Build, BuildAddon, Morph };

// One order. A worker carries out a Build. The others go to the building at `builderTile`.
struct BuildStep {
    Command command = Command::Build;
    UnitType type{};
    TilePosition tile, builderTile;
    int width = 0, height = 0;  // in tiles
    std::string role;           // "wall", "support", "defense", "production", "supply" or "tech"
    bool gate = false;          // lift this building to let units through
    bool liftFirst = false;     // the builder may need the gate lifted to reach the site
};

// A unit that must hold position in a wall, within `slack` pixels in x and y.
struct Plug {
    UnitType type{};
    Position position;
    int slack = 0;
};

// Only Sealed, and Plugged with its plugs standing, keep anything out. Partial leaves an exit open.
enum class WallStatus { None, Partial, Plugged, Sealed };

// What walls and layouts share.
struct Plan {
    std::string name;  // from `analyze --config`, or empty
    TilePosition start;
    Race race{};
    WallStatus status = WallStatus::None;
    UnitType against{};
    std::vector<BuildStep> steps;
    std::vector<Plug> plugs;
    std::vector<Position> wayOut;             // waypoints through the wall, from inside
    std::vector<const Neutral*> reliesOn;     // the wall may open when one of these goes
    std::vector<const Neutral*> assumedGone;  // the plan is for a map without these: remove them first
    std::vector<std::string> caveats;         // their codes

    bool holds() const { return status == WallStatus::Sealed || status == WallStatus::Plugged; }
};

struct Wall : Plan {
    struct Run {
        int x, y, length;
    };

    std::string at;                                               // "main", "front" or "choke"
    std::vector<const ChokePoint*> chokePoints, openChokePoints;  // empty if planned with `cleared`
    std::vector<BuildStep> upgradeSteps;  // later buildings that replace a plug, if any do
    std::vector<Plug> upgradePlugs;       // the plugs that remain then
    std::vector<Run> inside;              // rows of tiles

    bool isInside(TilePosition tile) const {
        return std::any_of(inside.begin(), inside.end(), [&](const Run& run) {
            return tile.y == run.y && tile.x >= run.x && tile.x < run.x + run.length;
        });
    }
};

// A whole main in build order. `positions` are for sieged tanks, reavers or lurkers.
struct Layout : Plan {
    std::vector<Position> positions;
};
