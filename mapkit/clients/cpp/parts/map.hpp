// ---- One map. Get it from `load`. A position off the map has no area, no altitude and no route. ----

namespace detail {
class Reader;
}

class Map {
public:
    Map(const Map&) = delete;
    Map& operator=(const Map&) = delete;

    const std::string& name() const { return name_; }
    int width() const { return width_; }  // in tiles
    int height() const { return height_; }

    // Whether `analyze` wrote this part, such as "runtime", "spots", "walls" or "layouts".
    bool has(std::string_view part) const {
        return std::find(parts_.begin(), parts_.end(), part) != parts_.end();
    }

    // In the first four, an element's `id` is its index.
    const std::vector<Neutral>& neutrals() const { return neutrals_; }
    const std::vector<Area>& areas() const { return areas_; }
    const std::vector<ChokePoint>& chokePoints() const { return chokePoints_; }
    const std::vector<Base>& bases() const { return bases_; }
    const std::vector<Start>& starts() const { return starts_; }
    // These include the walls that do not hold.
    const std::vector<Wall>& walls() const { return walls_; }
    const std::vector<Layout>& layouts() const { return layouts_; }

    const Start* getStart(TilePosition location) const {
        return first(starts_, [&](const Start& start) { return start.location == location; });
    }

    // The wall with this name from `analyze --config`, or else the first at "main" or "front".
    // Null unless it holds, so that a wall with an exit left open is never taken for a closed one.
    const Wall* getWall(TilePosition start, Race race, std::string_view name) const {
        const auto ours = [&](const Wall& wall) { return wall.start == start && wall.race == race; };
        const Wall* wall = first(walls_, [&](const Wall& w) { return ours(w) && w.name == name; });
        if (!wall) wall = first(walls_, [&](const Wall& w) { return ours(w) && w.at == name; });
        return wall && wall->holds() ? wall : nullptr;
    }

    // Without a name, the race's first layout. Its `status` and `holds()` are those of its wall.
    const Layout* getLayout(TilePosition start, Race race, std::string_view name = "") const {
        return first(layouts_, [&](const Layout& layout) {
            return layout.start == start && layout.race == race && (name.empty() || layout.name == name);
        });
    }

    Placement getPlacement(const Start& start, Race race) const {
        return {width_, height_, bases_, start, race};
    }

    // Null on unwalkable ground. Without the runtime part, the answer is that of the whole tile.
    const Area* getArea(Position position) const { return areaIn(areaByCell_, cellOf(position, 1)); }
    const Area* getArea(WalkPosition position) const { return areaIn(areaByCell_, cellOf(position, 8)); }
    // The area that holds most of the tile.
    const Area* getArea(TilePosition position) const {
        const int corner = cellOf(position, 32);
        if (corner < 0) return nullptr;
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

    // The rest of the questions need the runtime part. Without it they answer as for a position off the map.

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

    // A worker's walk in pixels, or nothing if it has no way. Players' buildings do not count.
    std::optional<int> getGroundDistance(Position from, Position to) const {
        if (!routes_.connects(zoneOf(from), zoneOf(to))) return std::nullopt;
        return static_cast<int>(std::lround(routes_.walk(from, zoneOf(from), to, zoneOf(to))));
    }

    // The choke points on that walk, in order.
    std::optional<std::vector<const ChokePoint*>> getPath(Position from, Position to) const {
        if (!routes_.connects(zoneOf(from), zoneOf(to))) return std::nullopt;
        return routes_.chokesBetween(zoneOf(from), zoneOf(to));
    }

    // The neutral that the game's unit with this id is, or null.
    const Neutral* getNeutral(int unitId) const {
        return unitId < 0
                   ? nullptr
                   : first(neutrals_, [&](const Neutral& neutral) { return neutral.unitId == unitId; });
    }

    // Brings choke points, distances and paths up to date. Ignores null, and a neutral that has gone.
    void onNeutralDestroyed(const Neutral* neutral) {
        if (!neutral || neutral->destroyed) return;
        if (neutral->id >= detail::count(neutrals_) || neutral != &detail::item(neutrals_, neutral->id))
            return;
        detail::item(neutrals_, neutral->id).destroyed = true;
        routes_.openClearedLinks();
        refreshChokePoints();
    }

private:
    friend class detail::Reader;
    // Nodes 0 and 1 are the two sides of a choke point.
    struct Openings {
        int nodes = 2;
        std::vector<detail::Link> links;
    };

    Map() = default;

    template <class Thing, class Test>
    static const Thing* first(const std::vector<Thing>& things, Test test) {
        const auto found = std::find_if(things.begin(), things.end(), test);
        return found == things.end() ? nullptr : &*found;
    }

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
            if (!choke.blocked) groups_.join(choke.areas[0]->id, choke.areas[1]->id);
        }
    }

    std::string name_;
    int width_ = 0, height_ = 0;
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
};
