// A stand-in for the few parts of BWAPI that the adapter uses, filled by the probe.
#pragma once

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

struct UnitInterface {
    int id = 0, resources = 0;
    UnitType type;
    Position position;
    std::string order;

    int getID() const { return id; }
    UnitType getInitialType() const { return type; }
    Position getInitialPosition() const { return position; }
    int getInitialResources() const { return resources; }
    bool build(UnitType what, TilePosition where) {
        return obey("build", what, " " + std::to_string(where.x) + "," + std::to_string(where.y));
    }
    bool buildAddon(UnitType what) { return obey("buildAddon", what); }
    bool morph(UnitType what) { return obey("morph", what); }

    bool obey(const std::string& verb, UnitType what, const std::string& where = "") {
        order = verb + " " + std::to_string(what.id) + where;
        return true;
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
    Unit getUnit(int id) { return &units.at(static_cast<std::size_t>(id)); }
    std::vector<Unit> getStaticNeutralUnits() {
        std::vector<Unit> all;
        for (UnitInterface& unit : units) all.push_back(&unit);
        return all;
    }

    static int digit(const std::vector<std::string>& rows, int x, int y) {
        return rows[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)] - '0';
    }
};

}  // namespace BWAPI
