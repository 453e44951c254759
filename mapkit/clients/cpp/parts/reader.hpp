// ---- From a map's JSON document to a Map. ----

namespace detail {
class Reader {
public:
    // `game` is null outside a game.
    static std::unique_ptr<Map> read(const Json& document, const Snapshot* game) {
        const Json& size = document.at("map").at("size_tiles");
        std::unique_ptr<Map> map(new Map(integer(size.at(0), 1, 256), integer(size.at(1), 1, 256)));
        Reader(*map).fill(document);
        if (game) findUnits(*map, game->neutrals);
        if (map->has("runtime"))
            map->pathfinder_.ground.setTerrain(map->clearanceByCell_);
        else if (game && game->isComplete() && game->width == map->width_ && game->height == map->height_)
            map->pathfinder_.ground.setTerrain(game->walkable);
        map->placeNeutrals();
        return map;
    }

private:
    explicit Reader(Map& map) : map_(map) {}

    // Pairs each of the game's units with a neutral. In a stack, equal amounts are paired first.
    static void findUnits(Map& map, std::vector<Snapshot::Unit> units) {
        for (const bool anyAmount : {false, true}) {
            for (Neutral& neutral : map.neutrals_) {
                if (neutral.unitId >= 0) continue;
                const auto unit = std::find_if(units.begin(), units.end(), [&](const Snapshot::Unit& u) {
                    return u.position == neutral.position && asReported(u.type) == asReported(neutral.type) &&
                           (anyAmount || u.amount == neutral.initialAmount);
                });
                if (unit == units.end()) continue;
                neutral.unitId = unit->unitId;
                units.erase(unit);
            }
        }
    }

    void fill(const Json& document) {
        map_.name_ = text(document.at("map").at("name"));
        map_.parts_ = each(document.at("parts"), text);
        // The lists get their final sizes first, because their elements point at each other.
        map_.neutrals_.resize(list(document.at("neutrals")).size());
        map_.areas_.resize(list(document.at("areas")).size());
        map_.chokePoints_.resize(list(document.at("chokes")).size());
        map_.bases_.resize(list(document.at("bases")).size());
        map_.starts_.resize(list(document.at("starts")).size());
        map_.openings_.resize(map_.chokePoints_.size());
        readAll(document.at("neutrals"), map_.neutrals_);
        readAll(document.at("areas"), map_.areas_);
        readAll(document.at("chokes"), map_.chokePoints_);
        readAll(document.at("bases"), map_.bases_);
        readAll(document.at("starts"), map_.starts_);
        if (map_.has("walls")) readAll(document.at("walls"), map_.walls_);
        if (map_.has("layouts")) readAll(document.at("layouts"), map_.layouts_);
        if (map_.has("spots")) readSpots(document.at("spots"));
        if (map_.has("runtime"))
            readRuntime(document.at("runtime"));
        else
            readAreasByTile(document.at("area_by_tile"));
        for (const Json& feature : optionalAt(document, "features"))
            if (feature.at("kind") == "mineral_walk") readMineralWalks(feature);
    }

    template <class Thing>
    void readAll(const Json& entries, std::vector<Thing>& things) {
        things.resize(list(entries).size());
        for (std::size_t index = 0; index < things.size(); ++index)
            read(entries.at(index), static_cast<int>(index), things[index]);
    }

    std::vector<const Neutral*> neutrals(const Json& entries) {
        return each(entries, [&](const Json& entry) -> const Neutral* {
            return byId(map_.neutrals_, entry.at("id"));
        });
    }

    void read(const Json& entry, int id, Neutral& neutral) {
        neutral.id = integer(entry.at("id"), id, id);
        neutral.type = unitType(entry.at("type_id"));
        neutral.position = pixel(entry.at("px"));
        neutral.topLeft = tile(entry.at("tile"));
        neutral.initialAmount = integer(entry.at("amount"));
        neutral.blocks = kindOf(neutral.type).has(Kind::Collides);
        for (const char* state : {"temporary", "disabled", "burrowed", "lifted"})
            if (optionalAt(entry, state) == true) neutral.blocks = false;
    }

    void read(const Json& entry, int id, Area& area) {
        area.id = id;
        area.top = pixel(entry.at("px"));
        area.groundHeight = integer(entry.at("height"));
        area.chokePoints = byIds(map_.chokePoints_, entry.at("chokes"));
        area.bases = byIds(map_.bases_, entry.at("bases"));
    }

    void read(const Json& entry, int id, ChokePoint& choke) {
        choke.id = id;
        choke.center = pixel(entry.at("px"));
        choke.width = integer(entry.at("width_px"));
        for (std::size_t side = 0; side < 2; ++side) {
            choke.ends[side] = pixel(entry.at("ends_px").at(side));
            choke.areas[side] = byId(map_.areas_, entry.at("areas").at(side));
        }
        choke.highArea = byIdOrNull(map_.areas_, optionalAt(entry.at("ramp"), "high_area"));
        choke.blockingNeutrals = neutrals(entry.at("blocked_by"));
        if (map_.has("runtime")) return;
        // Without the runtime part, only one way of opening the choke point is known.
        const int now = sizesWithin(entry.at("largest_unit_id"));
        for (int size = 0; size < sizesWithin(entry.at("largest_unit_cleared_id")); ++size) {
            const Link link{0, 1, 0, {}, neutrals(size < now ? Json() : entry.at("to_clear"))};
            item(item(map_.openings_, id), size).links.push_back(link);
        }
    }

    // How many of zergling, worker, dragoon and ultralisk go where this largest unit does.
    static int sizesWithin(const Json& type) {
        constexpr int ultralisk = 39, dragoon = 66;
        constexpr int atLeastWorkers[] = {7, 46, 61, 67};  // SCV, defiler, dark templar and high templar
        if (type.is_null()) return 0;
        if (type == ultralisk) return 4;
        if (type == dragoon) return 3;
        return std::count(std::begin(atLeastWorkers), std::end(atLeastWorkers), integer(type)) ? 2 : 1;
    }

    void read(const Json& entry, int id, Base& base) {
        base.id = id;
        base.location = tile(entry.at("tile"));
        base.center = pixel(entry.at("px"));
        base.area = byIdOrNull(map_.areas_, entry.at("area"));
        base.starting = entry.at("start") == true;
        base.island = entry.at("island") == true;
        base.minerals = neutrals(entry.at("minerals"));
        base.geysers = neutrals(entry.at("geysers"));
        base.blockingNeutrals = neutrals(entry.at("blocked_by"));
    }

    void read(const Json& entry, int, Start& start) {
        start.location = tile(entry.at("tile"));
        start.main = byId(map_.bases_, entry.at("base"));
        start.natural = byIdOrNull(map_.bases_, entry.at("natural"));
        start.front = byIdOrNull(map_.bases_, entry.at("front"));
        start.mainChokes = byIds(map_.chokePoints_, entry.at("main_chokes"));
        start.frontChokes = byIds(map_.chokePoints_, entry.at("front_chokes"));
        start.mainAreas = byIds(map_.areas_, optionalAt(entry, "main_areas"));
        start.frontAreas = byIds(map_.areas_, optionalAt(entry, "front_areas"));
        start.expansions = byIds(map_.bases_, entry.at("expansions"));
        goneInOpening_ = optionalAt(entry, "assumed_gone").size();
        if (start.natural) byId(map_.bases_, entry.at("natural"))->natural = true;
    }

    void read(const Json& entry, int, Wall& wall) {
        readPlan(entry, entry.at("status"), wall);
        wall.at = text(entry.at("at"));
        // A wall planned with `cleared` assumes more neutrals gone than the starts do. Its choke ids are
        // those of the cleared map, and would name the wrong chokes here.
        if (wall.assumedGone.size() == goneInOpening_) {
            wall.chokePoints = byIds(map_.chokePoints_, entry.at("chokes"));
            wall.openChokePoints = byIds(map_.chokePoints_, optionalAt(entry, "open_chokes"));
        }
        for (const TilePosition& depot : each(entry.at("protects_tiles"), tile))
            if (const Base* base = first(map_.bases_, [&](const Base& b) { return b.location == depot; }))
                wall.bases.push_back(base);
        wall.center = centerOf(wall);
        wall.upgradeSteps = readSteps(optionalAt(entry, "upgrade"));
        wall.upgradePlugs = each(optionalAt(optionalAt(entry, "upgrade"), "plugs"), readPlug);
        wall.inside = eachRow<Wall::Run, 3>(optionalAt(entry, "inside_tiles"));
    }

    // The middle of the buildings and plugs that close the way.
    static Position centerOf(const Wall& wall) {
        std::vector<Position> parts;
        for (const BuildStep& step : wall.steps)
            if (step.role == "wall") parts.push_back(kindOf(step.type).centerAt(step.tile));
        for (const Plug& plug : wall.plugs) parts.push_back(plug.position);
        std::int64_t x = 0, y = 0;
        for (const Position& part : parts) {
            x += part.x;
            y += part.y;
        }
        const int many = (std::max)(count(parts), 1);
        return {static_cast<int>(x / many), static_cast<int>(y / many)};
    }

    void readMineralWalks(const Json& feature) {
        for (const Json& walk : list(feature.at("walks"))) {
            map_.mineralWalks_.push_back({pixel(walk.at("from_px")), pixel(walk.at("to_px")),
                                          byId(map_.neutrals_, walk.at("click").at("id")),
                                          neutrals(feature.at("blocked_by")),
                                          feature.at("method") == "push"});
        }
    }

    void read(const Json& entry, int, Layout& layout) {
        readPlan(entry, entry.at("wall_status"), layout);
        layout.positions = each(entry.at("positions"), [](const Json& spot) { return pixel(spot.at("px")); });
    }

    void readPlan(const Json& entry, const Json& status, Plan& plan) {
        if (const Json& name = optionalAt(entry, "name"); !name.is_null()) plan.name = text(name);
        plan.start = tile(entry.at("start_tile"));
        plan.race = race(entry.at("race"));
        // A status that a later version adds stays None.
        if (status == "sealed") plan.status = WallStatus::Sealed;
        if (status == "plugged") plan.status = WallStatus::Plugged;
        if (status == "partial") plan.status = WallStatus::Partial;
        plan.against = unitType(entry.at("against_id"));
        plan.steps = readSteps(entry);
        plan.plugs = each(entry.at("plugs"), readPlug);
        plan.assumedGone = neutrals(optionalAt(entry, "assumed_gone"));
        plan.wayOut = each(optionalAt(entry, "way_out_px"), pixel);
        plan.reliesOn = neutrals(entry.at("relies_on"));
        plan.caveats = each(entry.at("caveats"), [](const Json& caveat) { return text(caveat.at("code")); });
    }

    void readSpots(const Json& spots) {
        for (const Json& entry : list(spots.at("bases")))
            readBaseSpots(entry, *byId(map_.bases_, entry.at("base")));
        for (const Json& entry : list(spots.at("chokes"))) {
            ChokePoint& choke = *byId(map_.chokePoints_, entry.at("choke"));
            choke.length = integer(entry.at("length_px"));
            choke.mouths = {pixel(entry.at("mouths_px").at(0)), pixel(entry.at("mouths_px").at(1))};
            choke.blocks = each(entry.at("blocks"), [](const Json& block) {
                return Block{unitType(block.at("type_id")), unitType(block.at("against_id")),
                             each(block.at("px"), pixel)};
            });
        }
        for (std::size_t index = 0; index < map_.starts_.size(); ++index) {
            Start& start = map_.starts_[index];
            readStartSpots(spots.at("starts").at(index), start);
            item(map_.bases_, start.main->id).slots = start.slots;
        }
    }

    void readBaseSpots(const Json& entry, Base& base) {
        base.chokePoints = byIds(map_.chokePoints_, entry.at("chokes"));
        base.mineralLine = eachRow<TilePosition, 2>(entry.at("mineral_line_tiles"));
        if (const Json& px = entry.at("mineral_line_px"); !px.is_null()) base.mineralLineCenter = pixel(px);
        for (const Neutral* mineral : base.minerals)
            if (const Json& px = entry.at("flee_px"); !px.is_null() && mineral->position == pixel(px))
                base.fleeMineral = mineral;
        readSlots(optionalAt(entry, "slots"), base.slots);
        for (const Json& sites : list(entry.at("defenses"))) {
            Defenses& defenses = base.defenses[race(sites.at("race"))];
            defenses.tiles = each(sites.at("tiles"), tile);
            if (const Json& site = sites.at("pylon_tile"); !site.is_null()) defenses.pylon = tile(site);
        }
    }

    void readAreasByTile(const Json& rows) {
        for (int y = 0; y < 4 * map_.height_; ++y) {
            const Json& row = rows.at(static_cast<std::size_t>(y / 4));
            for (std::size_t x = 0; x < static_cast<std::size_t>(map_.width_); ++x) {
                const int id = integer(row.at(x), -1, (std::min)(count(map_.areas_), 32767) - 1);
                map_.areaByCell_.insert(map_.areaByCell_.end(), 4, static_cast<std::int16_t>(id));
            }
        }
    }

    void readRuntime(const Json& tables) {
        const int cells = 16 * map_.width_ * map_.height_;
        map_.areaByCell_ = Packed(tables.at("area")).runs(cells, count(map_.areas_));
        map_.nearestAreaByCell_ = Packed(tables.at("nearest_area")).runs(cells, count(map_.areas_));
        map_.clearanceByCell_ = Packed(tables.at("clearance")).slopes(cells);
        for (std::size_t id = 0; id < map_.chokePoints_.size(); ++id) {
            const Json& entry = tables.at("chokes").at(id);
            map_.chokePoints_[id].geometry = eachRow<WalkPosition, 2>(entry.at("walk_tiles"));
            for (std::size_t size = 0; size < 4; ++size)
                map_.openings_[id][size] = readOpenings(entry.at("ways_through").at(size));
        }
        std::vector<Position> waypoints;
        for (Packed numbers(tables.at("waypoints")); !numbers.atEnd();) {
            const int x = numbers.below(32 * map_.width_);
            waypoints.emplace_back(x, numbers.below(32 * map_.height_));
        }
        map_.zoneByCell_ = Packed(tables.at("zone")).runs(cells, count(waypoints));
        readRoutes(tables, std::move(waypoints));
    }

    // A count, and then that many ids.
    template <class Thing>
    static std::vector<const Thing*> counted(Packed& numbers, const std::vector<Thing>& things) {
        std::vector<const Thing*> found(static_cast<std::size_t>(numbers.below(count(things) + 1)));
        for (const Thing*& thing : found) thing = &item(things, numbers.below(count(things)));
        return found;
    }

    Map::Openings readOpenings(const Json& packed) {
        Map::Openings openings;
        for (Packed numbers(packed); !numbers.atEnd();) {
            Link link;
            link.one = numbers.below(1 << 16);
            link.other = numbers.below(1 << 16);
            link.neutrals = counted(numbers, map_.neutrals_);
            openings.nodes = (std::max)({openings.nodes, link.one + 1, link.other + 1});
            openings.links.push_back(std::move(link));
        }
        return openings;
    }

    void readRoutes(const Json& tables, std::vector<Position> waypoints) {
        const int mostLinked = (std::min)(count(waypoints), 4096);
        Packed distances(tables.at("distances"));
        const int measured = distances.below(mostLinked + 1);
        int side = measured;
        std::vector<Link> links;
        for (Packed numbers(tables.at("links")); !numbers.atEnd();) {
            Link link;
            link.one = numbers.below(mostLinked);
            link.other = numbers.below(mostLinked);
            link.length = numbers.below(1 << 24);
            link.chokes = counted(numbers, map_.chokePoints_);
            link.neutrals = counted(numbers, map_.neutrals_);
            side = (std::max)({side, link.one + 1, link.other + 1});
            links.push_back(std::move(link));
        }
        std::vector<int> table(static_cast<std::size_t>(side * side), Routes::noWay);
        int units = 0;
        for (int row = 0; row < side; ++row) {
            item(table, row * side + row) = 0;
            for (int column = 0; row < measured && column < row; ++column) {
                const int change = distances.below(1 << 21);
                units += change % 2 ? -(change + 1) / 2 : change / 2;
                require(units >= 0 && units < 1 << 20, "a distance is out of range");
                if (units) item(table, row * side + column) = item(table, column * side + row) = 16 * units;
            }
        }
        require(distances.atEnd(), "a packed table is too long");
        map_.routes_ = Routes(std::move(waypoints), side, std::move(table), std::move(links));
    }

    Map& map_;
    std::size_t goneInOpening_ = 0;
};
}  // namespace detail
