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

template <class List, class Value>
bool contains(const List& list, const Value& value) {
    return std::find(list.begin(), list.end(), value) != list.end();
}

// The first element that passes the test, or null.
template <class Thing, class Test>
const Thing* first(const std::vector<Thing>& things, Test test) {
    const auto found = std::find_if(things.begin(), things.end(), test);
    return found == things.end() ? nullptr : &*found;
}

// The first element of the lowest cost, or null. Those that cost `never` are left out.
constexpr double never = 1e18;
template <class Thing, class Cost>
const Thing* cheapest(const std::vector<Thing>& things, Cost cost) {
    const Thing* best = nullptr;
    double lowest = never;
    for (const Thing& thing : things) {
        if (const double own = cost(thing); own < lowest) {
            best = &thing;
            lowest = own;
        }
    }
    return best;
}

inline double straight(Position one, Position other) {
    const double dx = one.x - other.x, dy = one.y - other.y;
    return std::sqrt(dx * dx + dy * dy);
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
    bool blocks = true;  // false if units walk through it, or if it vanishes within the first minute
};

// What the reader needs to know of a unit or a building as it is now.
struct UnitState {
    int id = 0;
    UnitType type{};
    Position position;
    bool own = true, completed = true, lifted = false;
    // Only the wall builder looks at these.
    bool idle = false, holding = false, constructing = false;
    bool available = true;  // it may be taken as a builder or a plug
};

// Whether a route goes round the players' buildings.
enum class Buildings { Ignore, Avoid };

// A worker at `from` that is ordered to gather from `click` slides through `blockingNeutrals` to `to`.
struct MineralWalk {
    Position from, to;
    const Neutral* click = nullptr;
    std::vector<const Neutral*> blockingNeutrals;
    bool push = false;  // it takes a stack of workers, and many tries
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
    bool mineralWalk = false;            // a worker gets through now only by a mineral walk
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

enum class SlotSize { Large, Medium, Small };  // 4x3, 3x2 and 2x2 tiles

// Room for a building. A pylon or creep colony at any one of `sources`, if there are any, makes it usable.
struct Slot {
    TilePosition tile;
    SlotSize size = SlotSize::Large;
    bool addon = false;
    std::vector<TilePosition> sources;
};

// The slots of one race at a base, each size best first, and the 2x2 sites of their pylons or colonies.
struct Slots {
    std::vector<Slot> slots;
    std::vector<TilePosition> sources;
};

struct Base {
    int id = 0;
    TilePosition location;  // of the resource depot
    Position center;
    const Area* area = nullptr;  // null on an unknown map, and for a site on a speck of ground
    bool starting = false, natural = false, island = false;
    std::vector<const Neutral*> minerals, geysers;  // including those that are mined out
    std::vector<const Neutral*> blockingNeutrals;   // must go before the depot can be built
    std::vector<const ChokePoint*> chokePoints;     // an enemy arrives by the first
    std::vector<TilePosition> mineralLine;
    std::optional<Position> mineralLineCenter;
    const Neutral* fleeMineral = nullptr;  // where to send workers that are attacked
    detail::ByRace<Defenses> defenses;     // defenses[race]
    detail::ByRace<Slots> slots;           // slots[race]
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
    std::vector<const Area*> mainAreas, frontAreas;  // all that lie behind those choke points
    std::vector<const Base*> expansions;             // nearest first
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
    std::optional<Position> builderPosition;  // where the worker should stand, so that it ends up inside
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

    std::string at;  // "main", "front", "base" or "choke"
    Position center;
    std::vector<const Base*> bases;                               // those that it protects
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
