// ---- One map. Get it from `load`. A position off the map has no area, no altitude and no route. ----

namespace detail {
class Reader;
class BaseFinder;
}  // namespace detail
class Placement;

class Map {
public:
    Map(const Map&) = delete;
    Map& operator=(const Map&) = delete;

    const std::string& name() const { return name_; }
    int width() const { return width_; }  // in tiles
    int height() const { return height_; }

    // Whether the map has this part, such as "chokes", "walls", "layouts", "spots" or "runtime".
    // A map that was worked out from the game has only "bases".
    bool has(std::string_view part) const { return detail::contains(parts_, part); }

    // In the first four, an element's `id` is its index.
    const std::vector<Neutral>& neutrals() const { return neutrals_; }
    const std::vector<Area>& areas() const { return areas_; }
    const std::vector<ChokePoint>& chokePoints() const { return chokePoints_; }
    const std::vector<Base>& bases() const { return bases_; }
    const std::vector<Start>& starts() const { return starts_; }
    const std::vector<MineralWalk>& mineralWalks() const { return mineralWalks_; }
    // These include the walls that do not hold.
    const std::vector<Wall>& walls() const { return walls_; }
    const std::vector<Layout>& layouts() const { return layouts_; }

    const Start* getStart(TilePosition location) const {
        return detail::first(starts_, [&](const Start& start) { return start.location == location; });
    }

    // A wall with this name from `analyze --config`, or else one at "main" or "front": the first of those
    // that need the fewest neutrals removed. Null unless it holds, so that a wall with an exit left open is
    // never taken for a closed one.
    const Wall* getWall(TilePosition start, Race race, std::string_view name) const {
        const auto ours = [&](const Wall& wall) { return wall.start == start && wall.race == race; };
        const bool isName = detail::first(walls_, [&](const Wall& w) { return ours(w) && w.name == name; });
        return detail::cheapest(walls_, [&](const Wall& wall) {
            const bool fits = ours(wall) && wall.holds() && (isName ? wall.name : wall.at) == name;
            return fits ? detail::count(wall.assumedGone) : detail::never;
        });
    }

    // Without a name, the race's first layout. Its `status` and `holds()` are those of its wall.
    const Layout* getLayout(TilePosition start, Race race, std::string_view name = "") const {
        return detail::first(layouts_, [&](const Layout& layout) {
            return layout.start == start && layout.race == race && (name.empty() || layout.name == name);
        });
    }

    // Of the walls that hold and protect this base, the one that needs the fewest neutrals removed, and
    // then has the fewest other bases behind it. Null if there is none.
    const Wall* getWall(const Base& base, Race race) const {
        return detail::cheapest(walls_, [&](const Wall& wall) {
            const bool fits = wall.race == race && wall.holds() && detail::contains(wall.bases, &base);
            const double removals = detail::count(wall.assumedGone);
            return fits ? removals * detail::count(bases_) + detail::count(wall.bases) : detail::never;
        });
    }

    // The nearest for a worker to walk to, or else the nearest by air. Null if the map has none.
    const Base* getNearestBase(Position position) const {
        return detail::cheapest(bases_, [&](const Base& base) { return remoteness(base.center, position); });
    }
    const ChokePoint* getNearestChokePoint(Position position) const {
        return detail::cheapest(chokePoints_,
                                [&](const ChokePoint& choke) { return remoteness(choke.center, position); });
    }
    const Wall* getNearestWall(Position position, Race race) const {
        return detail::cheapest(walls_, [&](const Wall& wall) {
            return wall.race == race && wall.holds() ? remoteness(wall.center, position) : detail::never;
        });
    }

    Placement getPlacement(const Start& start, Race race) const;

    // Null on unwalkable ground. Without the runtime part, the answer is that of the whole tile.
    const Area* getArea(Position position) const { return areaIn(areaByCell_, cellOf(position, 1)); }
    const Area* getArea(WalkPosition position) const { return areaIn(areaByCell_, cellOf(position, 8)); }
    // The area that holds most of the tile.
    const Area* getArea(TilePosition position) const {
        const int corner = cellOf(position, 32);
        if (corner < 0 || areaByCell_.empty()) return nullptr;
        std::array<std::int16_t, 16> ids{};
        for (int cell = 0; cell < 16; ++cell)
            detail::item(ids, cell) = detail::item(areaByCell_, corner + cell / 4 * 4 * width_ + cell % 4);
        const Area* best = nullptr;
        std::ptrdiff_t most = 0;
        for (const std::int16_t id : ids) {
            const std::ptrdiff_t cells = id < 0 || most >= 8 ? 0 : std::count(ids.begin(), ids.end(), id);
            if (cells <= most) continue;
            best = &detail::item(areas_, id);
            most = cells;
        }
        return best;
    }

    // Whether a zergling can get from one area to the other now.
    bool isAccessible(const Area* from, const Area* to) const {
        return from && to && groups_.together(from->id, to->id);
    }

    // Nearest areas and altitudes need the runtime part. Without it they answer as for a position off the
    // map.

    const Area* getNearestArea(Position position) const {
        return areaIn(nearestAreaByCell_, cellOf(position, 1));
    }
    const Area* getNearestArea(WalkPosition position) const {
        return areaIn(nearestAreaByCell_, cellOf(position, 8));
    }
    const Area* getNearestArea(TilePosition position) const {
        const Area* area = getArea(position);
        const int corner = cellOf(position, 32);
        return area || corner < 0 ? area : areaIn(nearestAreaByCell_, corner + 2 * 4 * width_ + 2);
    }

    // Pixels to the nearest unwalkable walk tile or the map's edge, to the nearest 8. Neutrals do not count.
    int getAltitude(Position position) const { return altitudeOf(cellOf(position, 1)); }
    int getAltitude(WalkPosition position) const { return altitudeOf(cellOf(position, 8)); }

    // Routes are empty where there is no way. Outside a game they need the runtime part, and throw
    // std::logic_error without it. On a map that has no "chokes", `getPath` lists none.

    // A worker's walk in pixels, from a table. Players' buildings do not count.
    std::optional<int> getGroundDistance(Position from, Position to) const {
        if (zoneByCell_.empty()) return getGroundDistance(from, to, UnitType(detail::scv));
        if (!routes_.connects(zoneOf(from), zoneOf(to))) return std::nullopt;
        return static_cast<int>(std::lround(routes_.walk(from, zoneOf(from), to, zoneOf(to))));
    }

    // The choke points on that walk, in order.
    std::optional<std::vector<const ChokePoint*>> getPath(Position from, Position to) const {
        if (zoneByCell_.empty()) return getPath(from, to, UnitType(detail::scv));
        if (!routes_.connects(zoneOf(from), zoneOf(to))) return std::nullopt;
        return routes_.chokesBetween(zoneOf(from), zoneOf(to));
    }

    // With a unit type there is a search, between the nearest places to `from` and `to` where it can stand.
    std::optional<int> getGroundDistance(Position from, Position to, UnitType type,
                                         Buildings buildings = Buildings::Ignore) const {
        return pathfinder_.distance(from, to, type, buildings);
    }

    // A place where the unit can stand in each tile on its way. Each tile shares a side with the one before.
    std::vector<Position> getWaypoints(Position from, Position to, UnitType type,
                                       Buildings buildings = Buildings::Ignore) const {
        return pathfinder_.route(from, to, type, buildings);
    }

    std::vector<TilePosition> getTilePath(Position from, Position to, UnitType type,
                                          Buildings buildings = Buildings::Ignore) const {
        std::vector<TilePosition> tiles;
        for (const Position& place : getWaypoints(from, to, type, buildings))
            tiles.push_back(detail::tileOf(place));
        return tiles;
    }

    std::optional<std::vector<const ChokePoint*>> getPath(Position from, Position to, UnitType type,
                                                          Buildings buildings = Buildings::Ignore) const {
        const std::vector<Position> places = getWaypoints(from, to, type, buildings);
        if (places.empty()) return std::nullopt;
        return detail::kindOf(type).has(detail::Kind::Flies) ? std::vector<const ChokePoint*>()
                                                             : chokesAlong(places);
    }

    // The neutral that the game's unit with this id is, or null.
    const Neutral* getNeutral(int unitId) const {
        return unitId < 0 ? nullptr
                          : detail::first(
                                neutrals_, [&](const Neutral& neutral) { return neutral.unitId == unitId; });
    }

    // Every player's buildings that stand on the ground, as last seen, by unit id.
    const std::map<int, UnitState>& buildings() const { return standing_.byId; }

    // Whether a building or a neutral stands on any of these tiles now.
    bool isUsed(TilePosition tile, int width = 1, int height = 1) const {
        const auto onMap = [](std::int64_t value) {
            return static_cast<int>(std::clamp<std::int64_t>(32 * value, -9999, 9999));
        };
        const detail::Box tiles{onMap(tile.x), onMap(tile.y), onMap(std::int64_t{tile.x} + width) - 1,
                                onMap(std::int64_t{tile.y} + height) - 1};
        return standing_.covers(tiles) || detail::first(neutrals_, [&](const Neutral& n) {
                   return !n.destroyed && detail::boxOf(n).overlaps(tiles);
               });
    }

    // Whether a building at this tile has the power or the creep that it needs now, or the lack of creep.
    bool supports(UnitType type, TilePosition tile) const {
        const detail::Kind& kind = detail::kindOf(type);
        if (kind.has(detail::Kind::GasBuilding) || detail::servesAs(type, detail::hatchery)) return true;
        for (int y = tile.y; y < tile.y + kind.height; ++y)
            for (int x = tile.x; x < tile.x + kind.width; ++x)
                if (standing_.hasCreep({x, y}) != kind.has(detail::Kind::NeedsCreep)) return false;
        return !kind.has(detail::Kind::NeedsPower) || standing_.powers(kind.centerAt(tile));
    }

    // Creep takes minutes to spread, so the adapter asks the game. Without a test, it is taken to have
    // spread.
    void setCreepTest(std::function<bool(TilePosition)> test) { standing_.creepTest = std::move(test); }

    // Call this when a building is begun, finished, morphed, lifted, landed or seen. It ignores other units.
    void onUnitUpdate(const UnitState& unit) {
        const Neutral* neutral = getNeutral(unit.id);
        if (neutral && unit.type == detail::geyser) leaveGeyser(*neutral);
        const bool isNeutral = neutral && detail::asReported(unit.type) == detail::asReported(neutral->type);
        if (isNeutral || unit.lifted || !detail::kindOf(unit.type).isBuilding())
            return removeBuilding(unit.id);
        const auto known = standing_.byId.find(unit.id);
        if (known == standing_.byId.end() || !(detail::boxOf(known->second) == detail::boxOf(unit))) {
            removeBuilding(unit.id);
            pathfinder_.change(detail::boxOf(unit), true, true);
        }
        standing_.byId[unit.id] = unit;
    }

    // Call this every frame with the buildings and neutrals whose place you see empty. The game shows a unit
    // a little after its tile, so they count as destroyed only once they have been missing for half a second.
    void onUnitsMissing(const std::vector<int>& unitIds, int frame) {
        const std::map<int, int> earlier = std::exchange(missingSince_, {});
        for (const int id : unitIds) {
            missingSince_[id] = earlier.count(id) ? earlier.at(id) : frame;
            if (frame - missingSince_[id] >= 12) onUnitDestroyed(id);
        }
    }

    // Call this when any unit is destroyed.
    void onUnitDestroyed(int unitId) {
        removeBuilding(unitId);
        onNeutralDestroyed(getNeutral(unitId));
    }

    // Brings choke points, distances and paths up to date. Ignores null, and a neutral that has gone.
    void onNeutralDestroyed(const Neutral* neutral) {
        if (!neutral || neutral->destroyed) return;
        if (neutral->id >= detail::count(neutrals_) || neutral != &detail::item(neutrals_, neutral->id))
            return;
        leaveGeyser(*neutral);
        if (neutral->type != detail::geyser) remove(*neutral);
    }

private:
    friend class detail::Reader;
    friend class detail::BaseFinder;
    // Nodes 0 and 1 are the two sides of a choke point.
    struct Openings {
        int nodes = 2;
        std::vector<detail::Link> links;
    };

    Map(int width, int height) : width_(width), height_(height), pathfinder_(width, height) {}

    // The index of the walk tile at a point whose unit is `scale` pixels, or -1 off the map.
    template <class AnyPoint>
    int cellOf(AnyPoint point, int scale) const {
        if (point.x < 0 || point.y < 0 || point.x >= width_ * 32 / scale || point.y >= height_ * 32 / scale)
            return -1;
        return point.y * scale / 8 * 4 * width_ + point.x * scale / 8;
    }

    static int valueIn(const std::vector<std::int16_t>& grid, int cell) {
        return cell < 0 || grid.empty() ? -1 : detail::item(grid, cell);
    }
    const Area* areaIn(const std::vector<std::int16_t>& grid, int cell) const {
        const int id = valueIn(grid, cell);
        return id < 0 ? nullptr : &detail::item(areas_, id);
    }
    int altitudeOf(int cell) const { return 8 * (std::max)(valueIn(clearanceByCell_, cell), 0); }
    int zoneOf(Position position) const { return valueIn(zoneByCell_, cellOf(position, 1)); }

    double remoteness(Position from, Position to) const {
        const std::optional<int> walk =
            pathfinder_.ground.hasTerrain() ? getGroundDistance(from, to) : std::nullopt;
        return walk ? *walk : detail::Routes::noWay + detail::straight(from, to);
    }

    std::vector<const ChokePoint*> chokesAlong(const std::vector<Position>& places) const {
        std::vector<const ChokePoint*> chokes;
        const Area* area = nullptr;
        for (const Position& place : places) {
            const Area* next = getArea(place);
            if (!next || next == area) continue;
            if (area)
                for (const ChokePoint* choke : detail::chokesAtStep(*area, *next, place))
                    detail::cross(chokes, choke);
            area = next;
        }
        return chokes;
    }

    void removeBuilding(int unitId) {
        const auto known = standing_.byId.find(unitId);
        if (known == standing_.byId.end()) return;
        pathfinder_.change(detail::boxOf(known->second), true, false);
        standing_.byId.erase(known);
    }

    void remove(const Neutral& neutral) {
        detail::item(neutrals_, neutral.id).destroyed = true;
        if (neutral.blocks) pathfinder_.change(detail::boxOf(neutral), false, false);
        routes_.openClearedLinks();
        refreshChokePoints();
    }

    // A neutral gas building that is destroyed leaves a geyser, which is larger.
    void leaveGeyser(const Neutral& neutral) {
        if (!detail::kindOf(neutral.type).has(detail::Kind::GasBuilding)) return;
        detail::item(neutrals_, neutral.id).type = UnitType(detail::geyser);
        pathfinder_.change(detail::boxOf(neutral), false, true);
    }

    // Call this once the neutrals and starts are known. The game removes what stands on a start that is
    // played.
    void placeNeutrals() {
        for (const Neutral& neutral : neutrals_)
            if (neutral.blocks) pathfinder_.change(detail::boxOf(neutral), false, true);
        for (const Neutral& neutral : neutrals_) {
            const auto covers = [&](const Start& start) {
                return detail::boxOf(neutral).overlaps(detail::Box::ofTiles(start.location, 4, 3));
            };
            if (neutral.unitId < 0 && detail::first(starts_, covers)) remove(neutral);
        }
        refreshChokePoints();
    }

    void refreshChokePoints() {
        groups_ = detail::Groups(detail::count(areas_));
        for (ChokePoint& choke : chokePoints_) {
            int sizes = 0;
            for (const Openings& openings : detail::item(openings_, choke.id)) {
                detail::Groups sides(openings.nodes);
                for (const detail::Link& link : openings.links)
                    if (link.isOpen()) sides.join(link.one, link.other);
                if (!sides.together(0, 1)) break;
                ++sizes;
            }
            choke.passes = static_cast<UnitSize>(sizes);
            choke.blocked = sizes == 0;
            choke.mineralWalk =
                choke.passes < UnitSize::Worker &&
                detail::first(
                    mineralWalks_,
                    [&](const MineralWalk& walk) {
                        return !walk.click->destroyed && !walk.blockingNeutrals.empty() &&
                               detail::contains(choke.blockingNeutrals, walk.blockingNeutrals[0]);
                    });
            if (!choke.blocked) groups_.join(choke.areas[0]->id, choke.areas[1]->id);
        }
    }

    std::string name_;
    int width_, height_;
    std::vector<std::string> parts_;
    std::vector<Neutral> neutrals_;
    std::vector<Area> areas_;
    std::vector<ChokePoint> chokePoints_;
    std::vector<Base> bases_;
    std::vector<Start> starts_;
    std::vector<Wall> walls_;
    std::vector<Layout> layouts_;
    std::vector<std::int16_t> areaByCell_, nearestAreaByCell_, clearanceByCell_, zoneByCell_;
    std::vector<std::array<Openings, 4>> openings_;  // by choke point, then from Zergling to Ultralisk
    detail::Groups groups_;
    detail::Routes routes_;
    std::vector<MineralWalk> mineralWalks_;
    detail::Standing standing_;
    std::map<int, int> missingSince_;  // the frame, by unit id
    detail::Pathfinder pathfinder_;
};
