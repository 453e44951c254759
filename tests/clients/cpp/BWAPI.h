// A stand-in for the few parts of BWAPI that the adapter uses, filled by the probe.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace BWAPI {

template <int Scale>
struct Point {
    int x, y;

    Point(int across = 0, int down = 0) : x(across), y(down) {}
    bool operator==(const Point& other) const { return x == other.x && y == other.y; }
};
using Position = Point<1>;
using WalkPosition = Point<8>;
using TilePosition = Point<32>;

template <int None>
struct Type {
    int id;

    Type(int number = None) : id(number) {}
    operator int() const { return id; }
    int getID() const { return id; }
};
using UnitType = Type<228>;
using Race = Type<7>;

struct Game;

struct UnitInterface {
    int id = 0, resources = 0;
    UnitType type;
    Position position;
    std::string flags;  // see "frame" in probes.py
    Game* owner = nullptr;
    static inline std::vector<std::string> orders;

    int getID() const { return id; }
    UnitType getInitialType() const { return type; }
    Position getInitialPosition() const { return position; }
    int getInitialResources() const { return resources; }
    UnitType getType() const { return is('g') ? UnitType(36) : type; }
    UnitType getBuildType() const { return type; }
    Position getPosition() const { return position; }
    Game* getPlayer() const { return is('e') ? nullptr : owner; }
    bool exists() const { return true; }
    bool isCompleted() const { return !is('u'); }
    bool isLifted() const { return is('l'); }
    bool isIdle() const { return is('i'); }
    bool isHoldingPosition() const { return is('h'); }
    bool isConstructing() const { return is('c'); }

    bool build(UnitType what, TilePosition where) { return obey("build " + std::to_string(what), where); }
    bool buildAddon(UnitType what) { return obey("buildAddon " + std::to_string(what)); }
    bool morph(UnitType what) { return obey("morph " + std::to_string(what)); }
    bool move(Position where, bool queued) { return obey(queued ? "queue" : "move", where); }
    bool holdPosition() { return obey("hold"); }
    bool rightClick(UnitInterface* target) { return obey("rightClick " + std::to_string(target->id)); }
    bool lift() { return obey("lift"); }
    bool land(TilePosition where) { return obey("land", where); }

    bool is(char flag) const { return flags.find(flag) != flags.npos; }
    bool obey(const std::string& order) {
        orders.push_back(std::to_string(id) + " " + order);
        return true;
    }
    template <int Scale>
    bool obey(const std::string& order, Point<Scale> where) {
        return obey(order + " " + std::to_string(where.x) + "," + std::to_string(where.y));
    }
};
using Unit = UnitInterface*;

struct Game {
    std::string name, hash;
    std::vector<TilePosition> starts;
    std::vector<UnitInterface> units;
    std::vector<std::string> walkable, buildable, height;

    std::string mapName() const { return name; }
    std::string mapHash() const { return hash; }
    int mapWidth() const { return static_cast<int>(height[0].size()); }
    int mapHeight() const { return static_cast<int>(height.size()); }
    const std::vector<TilePosition>& getStartLocations() const { return starts; }
    bool isWalkable(int x, int y) const { return digit(walkable, x, y) != 0; }
    bool isBuildable(int x, int y) const { return digit(buildable, x, y) != 0; }
    int getGroundHeight(int x, int y) const { return digit(height, x, y); }
    Unit getUnit(int id) {
        if (frame < 0) return &units.at(static_cast<std::size_t>(id));
        return seen.count(id) ? &seen[id] : nullptr;
    }
    std::vector<Unit> getStaticNeutralUnits() {
        std::vector<Unit> all;
        for (UnitInterface& unit : units) all.push_back(&unit);
        return all;
    }

    // The game after its start. It stands in for the bot's Player too.
    int frame = -1, ore = 0, vespene = 0;
    std::map<int, UnitInterface> seen;
    std::vector<TilePosition> creep, visible;

    Game* self() { return this; }
    int getFrameCount() const { return frame; }
    int minerals() const { return ore; }
    int gas() const { return vespene; }
    bool hasCreep(int x, int y) const { return std::count(creep.begin(), creep.end(), TilePosition(x, y)); }
    bool isVisible(int x, int y) const {
        return std::count(visible.begin(), visible.end(), TilePosition(x, y));
    }
    std::vector<Unit> getAllUnits() {
        std::vector<Unit> all;
        for (auto& entry : seen) all.push_back(&entry.second);
        return all;
    }
    std::vector<Unit> getUnits() {
        std::vector<Unit> own = getAllUnits();
        own.erase(std::remove_if(own.begin(), own.end(), [](Unit unit) { return unit->is('e'); }), own.end());
        return own;
    }

    static int digit(const std::vector<std::string>& rows, int x, int y) {
        return rows[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)] - '0';
    }
};

}  // namespace BWAPI
