// ---- A map that is not in the folder: its bases and starts, from what the game shows. ----

namespace detail {
// A short form of the rules in mapkit/analysis/bases, which gives the reason for each figure.
class BaseFinder {
public:
    static std::unique_ptr<Map> mapOf(const Snapshot& game) {
        std::unique_ptr<Map> map(new Map(game.width, game.height));
        map->name_ = asAscii(game.name);
        map->parts_ = {"bases"};
        map->pathfinder_.ground.setTerrain(game.walkable);
        for (const Snapshot::Unit& unit : game.neutrals) {
            const Kind& kind = kindOf(unit.type);
            if (isIgnored(unit.type)) continue;
            map->neutrals_.push_back({0, unit.unitId, UnitType(unit.type), unit.position,
                                      kind.tileAt(unit.position), unit.amount, false,
                                      kind.has(Kind::Collides)});
        }
        // The game lists units in an order that changes from game to game.
        const auto order = [](const Neutral& n) {
            return std::make_tuple(n.position.y, n.position.x, n.unitId);
        };
        std::sort(map->neutrals_.begin(), map->neutrals_.end(),
                  [&](const Neutral& a, const Neutral& b) { return order(a) < order(b); });
        for (int id = 0; id < count(map->neutrals_); ++id) item(map->neutrals_, id).id = id;
        map->placeNeutrals();
        BaseFinder finder(*map, game);
        finder.findBases();
        finder.findStarts();
        return map;
    }

private:
    using Neutrals = std::vector<const Neutral*>;
    static constexpr int miningRange = 256, unmined = 384, lineGap = 112, leastWorth = 1500, tokenAmount = 8;

    BaseFinder(Map& map, const Snapshot& game) : map_(map), game_(game) {
        for (const Neutral& neutral : map.neutrals_)
            if (isMineral(neutral) ? neutral.initialAmount > tokenAmount : neutral.type == geyser)
                unclaimed_.push_back(&neutral);
        for (const Neutrals& line : linesOf(unclaimed_))
            if (count(line) > 1 && worth(line) >= leastWorth)
                inLines_.insert(inLines_.end(), line.begin(), line.end());
    }

    static bool isMineral(const Neutral& neutral) { return asReported(neutral.type) == mineralField; }
    bool isLoose(const Neutral* neutral) const { return isMineral(*neutral) && !contains(inLines_, neutral); }

    static int worth(const Neutrals& resources) {
        int total = 0;
        for (const Neutral* resource : resources) total += (std::min)(resource->initialAmount, leastWorth);
        return total;
    }

    // Chains of patches, the longest first.
    static std::vector<Neutrals> linesOf(const Neutrals& resources) {
        std::vector<Neutrals> lines;
        Neutrals left;
        std::copy_if(resources.begin(), resources.end(), std::back_inserter(left),
                     [](const Neutral* n) { return isMineral(*n); });
        while (!left.empty()) {
            Neutrals line{left[0]};
            left.erase(left.begin());
            for (std::size_t next = 0; next < line.size(); ++next) {
                const auto isFar = [&](const Neutral* n) {
                    return straight(n->position, line[next]->position) > lineGap;
                };
                const auto joined = std::stable_partition(left.begin(), left.end(), isFar);
                line.insert(line.end(), joined, left.end());
                left.erase(joined, left.end());
            }
            lines.push_back(line);
        }
        std::stable_sort(lines.begin(), lines.end(),
                         [](const Neutrals& a, const Neutrals& b) { return a.size() > b.size(); });
        return lines;
    }

    bool isWalkable(int x, int y) const {
        return x >= 0 && y >= 0 && x < 32 * game_.width && y < 32 * game_.height &&
               item(game_.walkable, y / 8 * 4 * game_.width + x / 8);
    }

    // From the depot's box to the resource's, or `unmined` if that is too far or leads across a cliff.
    double trip(TilePosition tile, const Neutral& resource) const {
        const Box depot = kindOf(commandCenter).boxAt(kindOf(commandCenter).centerAt(tile)),
                  box = boxOf(resource);
        const Position gap((std::max)({box.left - depot.right - 1, depot.left - box.right - 1, 0}),
                           (std::max)({box.top - depot.bottom - 1, depot.top - box.bottom - 1, 0}));
        if (straight(gap, {0, 0}) > miningRange) return unmined;
        const int x = std::clamp(resource.position.x, depot.left, depot.right),
                  dx = std::clamp(x, box.left, box.right) - x;
        const int y = std::clamp(resource.position.y, depot.top, depot.bottom),
                  dy = std::clamp(y, box.top, box.bottom) - y;
        int cliffs = 0;
        for (int percent = 8; percent < 100; percent += 12)
            cliffs += !isWalkable(x + dx * percent / 100, y + dy * percent / 100);
        return cliffs > 2 ? unmined : straight(gap, {0, 0});
    }

    static bool isInTheWay(const Neutral& neutral, TilePosition tile) {
        const bool isResource =
            isMineral(neutral) || neutral.type == geyser || kindOf(neutral.type).has(Kind::GasBuilding);
        return (neutral.blocks || isResource) &&
               boxOf(neutral).overlaps(Box::ofTiles(tile, 4, 3).grown(isResource ? 96 : 0));
    }

    bool isLegal(TilePosition tile, const Neutrals& lasting) const {
        if (tile.x < 0 || tile.y < 0 || tile.x + 4 > game_.width || tile.y + 3 > game_.height) return false;
        for (int cell = 0; cell < 12; ++cell)
            if (!item(game_.buildable, (tile.y + cell / 4) * game_.width + tile.x + cell % 4)) return false;
        const auto crowds = [&](const Base& base) {
            return Box::ofTiles(base.location, 4, 3).grown(128).overlaps(Box::ofTiles(tile, 4, 3));
        };
        return !first(lasting, [&](const Neutral* n) { return isInTheWay(*n, tile); }) &&
               !first(map_.bases_, crowds);
    }

    // The legal site with the shortest trips to these resources; of equals, the most central.
    std::optional<TilePosition> bestSite(const Neutrals& wanted) const {
        Box bounds = boxOf(*wanted[0]);
        for (const Neutral* resource : wanted) {
            const Box box = boxOf(*resource);
            bounds = {(std::min)(bounds.left, box.left), (std::min)(bounds.top, box.top),
                      (std::max)(bounds.right, box.right), (std::max)(bounds.bottom, box.bottom)};
        }
        Neutrals lasting;
        for (const Neutral& neutral : map_.neutrals_)
            if ((neutral.type == geyser || contains(inLines_, &neutral)) &&
                boxOf(neutral).overlaps(bounds.grown(2 * miningRange)))
                lasting.push_back(&neutral);
        std::vector<TilePosition> sites;
        for (int y = bounds.top / 32 - 10; y <= bounds.bottom / 32 + 8; ++y)
            for (int x = bounds.left / 32 - 11; x <= bounds.right / 32 + 8; ++x)
                if (isLegal({x, y}, lasting)) sites.emplace_back(x, y);
        const Position middle((bounds.left + bounds.right + 1) / 2, (bounds.top + bounds.bottom + 1) / 2);
        const TilePosition* best = cheapest(sites, [&](TilePosition tile) {
            double total = straight(kindOf(commandCenter).centerAt(tile), middle) / 10000;
            for (const Neutral* resource : wanted) total += trip(tile, *resource);
            return total;
        });
        return best ? std::optional<TilePosition>(*best) : std::nullopt;
    }

    // What a depot here would mine. A loose patch that is poor or stands on the site is only a blocker.
    Neutrals minedFrom(TilePosition tile, bool isStart) const {
        Neutrals mined;
        for (const Neutral* resource : unclaimed_) {
            const bool isBlocker = isLoose(resource) && (resource->initialAmount < 0.4 * leastWorth ||
                                                         (!isStart && isInTheWay(*resource, tile)));
            if (!isBlocker && trip(tile, *resource) < unmined) mined.push_back(resource);
        }
        return mined;
    }

    void claim(TilePosition tile, const Neutrals& mined, bool isStart) {
        Base base;
        base.id = count(map_.bases_);
        base.location = tile;
        base.center = kindOf(commandCenter).centerAt(tile);
        base.starting = isStart;
        for (const Neutral* resource : mined) {
            (isMineral(*resource) ? base.minerals : base.geysers).push_back(resource);
            unclaimed_.erase(std::find(unclaimed_.begin(), unclaimed_.end(), resource));
        }
        for (const Neutral& neutral : map_.neutrals_)
            if (!isStart && isInTheWay(neutral, tile)) base.blockingNeutrals.push_back(&neutral);
        map_.bases_.push_back(base);
    }

    // Makes a base of a mineral line or a geyser and what lies near it, if that is worth mining.
    void claimAround(const Neutrals& core) {
        Neutrals wanted;
        for (const Neutral* resource : unclaimed_) {
            const auto isNear = [&](const Neutral* own) {
                return straight(own->position, resource->position) <= 2 * miningRange;
            };
            // A short line may be half of one that is split in two.
            const bool mayJoin = resource->type == geyser || (count(core) < 5 && !isLoose(resource));
            if (contains(core, resource) || (mayJoin && first(core, isNear))) wanted.push_back(resource);
        }
        if (!first(wanted, [&](const Neutral* resource) { return contains(core, resource); })) return;
        // The first site shows which resources belong together, and the second is the best for those.
        std::optional<TilePosition> site;
        for (int round = 0; round < 2; ++round) {
            if (wanted.empty() || !(site = bestSite(wanted))) return;
            wanted = minedFrom(*site, false);
        }
        const bool hasGas = first(wanted, [](const Neutral* resource) { return resource->type == geyser; });
        if ((hasGas || count(wanted) >= 3) && worth(wanted) >= leastWorth) claim(*site, wanted, false);
    }

    void findBases() {
        std::vector<TilePosition> starts = game_.startLocations;
        std::sort(starts.begin(), starts.end(),
                  [](TilePosition a, TilePosition b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); });
        // A start with nothing to mine is an observer's, unless no start has anything.
        const bool anyMines =
            first(starts, [&](TilePosition tile) { return !minedFrom(tile, true).empty(); });
        for (const TilePosition& tile : starts) {
            Neutrals mined = minedFrom(tile, true);
            const auto isOthers = [&](const Neutral* n) {
                return first(starts, [&](TilePosition other) { return trip(other, *n) < trip(tile, *n); });
            };
            mined.erase(std::remove_if(mined.begin(), mined.end(), isOthers), mined.end());
            if (!mined.empty() || !anyMines) claim(tile, mined, true);
        }
        for (const Neutrals& line : linesOf(unclaimed_))
            if (!isLoose(line[0])) claimAround(line);
        for (const Neutral& neutral : map_.neutrals_)
            if (neutral.type == geyser) claimAround({&neutral});
    }

    void findStarts() {
        std::vector<std::vector<double>> walks;  // by start, then by base
        for (const Base& home : map_.bases_) {
            if (!home.starting) break;
            walks.emplace_back();
            for (const Base& base : map_.bases_)
                walks.back().push_back(map_.remoteness(base.center, home.center));
        }
        const auto fromOthers = [&](int start, const Base& base) {
            double least = Routes::noWay;
            for (int other = 0; other < count(walks); ++other)
                if (other != start) least = (std::min)(least, item(item(walks, other), base.id));
            return least;
        };
        for (int id = 0; id < count(walks); ++id) {
            const Base& home = item(map_.bases_, id);
            const auto walk = [&](const Base& base) { return item(item(walks, id), base.id); };
            Start start;
            start.location = home.location;
            start.main = &home;
            start.natural = cheapest(map_.bases_, [&](const Base& base) {
                if (base.starting || base.minerals.empty() || walk(base) >= fromOthers(id, base))
                    return never;
                // No enemy gets to a base behind the main much sooner than to the main itself.
                const auto getsThereSooner = [&](const std::vector<double>& from) {
                    return item(from, base.id) < item(from, id) - walk(base) / 4;
                };
                const bool isBehindMain =
                    fromOthers(id, home) < Routes::noWay && !first(walks, getsThereSooner);
                const double size = 2 * base.minerals.size() >= home.minerals.size() ? 1 : 2.5;
                return walk(base) * size *
                       (base.geysers.empty() ? (isBehindMain ? 2.56 : 1.6) : (isBehindMain ? 0.55 : 1));
            });
            if (start.natural) item(map_.bases_, start.natural->id).natural = true;
            for (const Base& base : map_.bases_)
                if (base.id != id) start.expansions.push_back(&base);
            std::stable_sort(start.expansions.begin(), start.expansions.end(),
                             [&](const Base* a, const Base* b) { return walk(*a) < walk(*b); });
            map_.starts_.push_back(start);
        }
        for (Base& base : map_.bases_)
            base.island = count(walks) > base.starting &&
                          fromOthers(base.starting ? base.id : -1, base) >= Routes::noWay;
    }

    Map& map_;
    const Snapshot& game_;
    Neutrals unclaimed_, inLines_;
};
}  // namespace detail
