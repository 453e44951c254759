// Asks the C++ reader what each line of standard input says, and answers with a line of JSON.
// java/Probe.java does the same for the Java reader, and probes.py lists the questions.
#include <iostream>

#include "mapkit_bwapi.hpp"

using nlohmann::json;
using namespace mapkit;

template <class... Values>
json row(const Values&... values);

json show(int value) { return value; }
json show(bool value) { return value; }
json show(const std::string& value) { return value; }
json show(const json& value) { return value; }
template <int None>
json show(BWAPI::Type<None> type) {
    return type.id;
}
template <int Scale>
json show(BWAPI::Point<Scale> point) {
    return row(point.x, point.y);
}
template <class Thing>
json show(const Thing* thing) {
    return thing ? json(thing->id) : json();
}
template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
json show(Enum value) {
    return static_cast<int>(value);
}
template <class Thing>
json show(const std::vector<Thing>& things);
template <class Thing>
json show(const std::array<Thing, 2>& pair) {
    return row(pair[0], pair[1]);
}
template <class Thing>
json show(const std::optional<Thing>& thing) {
    return thing ? show(*thing) : json();
}
template <class Thing>
json show(const mapkit::detail::ByRace<Thing>& things) {
    return row(things[0], things[1], things[2]);
}

json show(const Neutral& n) { return row(n.id, n.type, n.position, n.topLeft, n.initialAmount); }
json show(const Area& a) { return row(a.id, a.top, a.groundHeight, a.chokePoints, a.bases); }
json show(const Block& b) { return row(b.type, b.against, b.positions); }
json show(const ChokePoint& c) {
    return row(c.id, c.center, c.ends, c.width, c.areas, c.highArea, c.blockingNeutrals, c.geometry, c.length,
               c.mouths, c.blocks);
}
json show(const Defenses& d) { return row(d.tiles, d.pylon); }
json show(const Slot& s) { return row(s.tile, s.size, s.addon, s.sources); }
json show(const Slots& s) { return row(s.slots, s.sources); }
json show(const MineralWalk& w) { return row(w.from, w.to, w.click, w.blockingNeutrals, w.push); }
json show(const Base& b) {
    return row(b.id, b.location, b.center, b.area, b.starting, b.natural, b.island, b.minerals, b.geysers,
               b.blockingNeutrals, b.chokePoints, b.mineralLine, b.mineralLineCenter, b.fleeMineral,
               b.defenses, b.slots);
}
json show(const ProxySite& p) { return row(p.tile, p.pylon, p.groundDistance); }
json show(const OverlordSpot& o) { return row(o.position, o.watches); }
json show(const Start& s) {
    return row(s.location, s.main, s.natural, s.front, s.mainChokes, s.frontChokes, s.expansions,
               s.scoutOrder, s.proxySites, s.overlordSpots, s.slots, s.mainAreas, s.frontAreas);
}
json show(const BuildStep& s) {
    BWAPI::UnitInterface builder;
    issue(s, &builder);
    return row(builder.orders.back().substr(2), s.tile, s.builderTile, s.width, s.height, s.role, s.gate,
               s.liftFirst, s.builderPosition);
}
json show(const Plug& p) { return row(p.type, p.position, p.slack); }
json showPlan(const Plan& p) {
    return row(p.name, p.start, p.race, p.status, p.holds(), p.against, p.steps, p.plugs, p.wayOut,
               p.reliesOn, p.assumedGone, p.caveats);
}
json show(const Wall& w) {
    return row(showPlan(w), w.at, w.chokePoints, w.openChokePoints, w.upgradeSteps, w.upgradePlugs, w.bases);
}
json show(const Layout& l) { return row(showPlan(l), l.positions); }

template <class Thing>
json show(const std::vector<Thing>& things) {
    json all = json::array();
    for (const Thing& thing : things) all.push_back(show(thing));
    return all;
}

template <class... Values>
json row(const Values&... values) {
    return json::array({show(values)...});
}

template <class AnyPoint>
AnyPoint point(const json& pair) {
    return AnyPoint(pair[0].get<int>(), pair[1].get<int>());
}

template <class Thing>
json indexOf(const Thing* thing, const std::vector<Thing>& things) {
    return thing ? json(thing - things.data()) : json();
}

template <class Test>
json tilesWhere(const Map& map, Test test) {
    json tiles = json::array();
    for (int y = 0; y < map.height(); ++y)
        for (int x = 0; x < map.width(); ++x)
            if (test(TilePosition(x, y))) tiles.push_back(row(x, y));
    return tiles;
}

BWAPI::Game gameOf(const json& snapshot) {
    BWAPI::Game game;
    // The game's titles are bytes in any encoding.
    game.name = snapshot["name"].get<std::string>() + "\xC5";
    game.hash = snapshot["hash"].get<std::string>();
    for (const json& tile : snapshot["start_tiles"]) game.starts.push_back(point<TilePosition>(tile));
    for (const json& unit : snapshot["neutrals"]) {
        const int id = static_cast<int>(game.units.size());
        game.units.push_back(
            {id, unit["amount"].get<int>(), unit["type_id"].get<int>(), point<Position>(unit["px"]), ""});
    }
    game.walkable = snapshot["walkable"].get<std::vector<std::string>>();
    game.buildable = snapshot["buildable"].get<std::vector<std::string>>();
    game.height = snapshot["height"].get<std::vector<std::string>>();
    return game;
}

json place(const Map& map, const Start& start, Race race, const json& wall) {
    Placement placement = map.getPlacement(start, race);
    if (!wall.is_null()) placement.reserve(map.walls().at(wall.get<std::size_t>()));
    std::vector<TilePosition> taken;
    const auto isNew = [&](TilePosition tile) { return !std::count(taken.begin(), taken.end(), tile); };
    const auto isFree = [&](const Slot& slot) { return isNew(slot.tile); };
    while (const auto source = placement.nextSource(isNew)) taken.push_back(*source);
    for (const SlotSize size : {SlotSize::Large, SlotSize::Medium, SlotSize::Small})
        while (const Slot* slot = placement.nextSlot(size, isFree)) taken.push_back(slot->tile);
    return row(taken, tilesWhere(map, [&](TilePosition tile) { return placement.isReserved(tile); }));
}

// What a bot keeps through a game.
struct Bot {
    BWAPI::Game game;
    Loaded loaded;
    std::optional<Placement> placement;
    std::optional<WallBuilder> builder;
};

json playFrame(Bot& bot, const json& a) {
    BWAPI::Game& game = bot.game;
    std::tie(game.frame, game.ore, game.vespene) =
        std::make_tuple(a[0].get<int>(), a[1].get<int>(), a[2].get<int>());
    game.seen.clear();
    for (const json& unit : a[3]) {
        const int id = unit[0].get<int>();
        game.seen[id] = {id,   0, unit[1].get<int>(), point<Position>(unit[2]), unit[3].get<std::string>(),
                         &game};
    }
    game.creep = mapkit::detail::each(a[4], point<TilePosition>);
    game.visible = mapkit::detail::each(a[5], point<TilePosition>);
    onFrame(*bot.loaded.map, game);
    if (!bot.builder) return nullptr;
    BWAPI::UnitInterface::orders.clear();
    const WallState state = update(*bot.builder, game, [](BWAPI::Unit unit) { return !unit->is('n'); });
    std::vector<int> used;
    for (const auto& entry : game.seen)
        if (bot.builder->uses(entry.first)) used.push_back(entry.first);
    return row(BWAPI::UnitInterface::orders, state, bot.builder->needs(), used);
}

json ask(Bot& bot, const std::string& question, const json& a) {
    Map& map = *bot.loaded.map;
    BWAPI::Game& game = bot.game;
    const auto number = [&](std::size_t index) { return a[index].get<int>(); };
    const auto at = [&](const auto& things, std::size_t index) {
        return &things.at(a[index].get<std::size_t>());
    };
    const auto name = [&] { return a[2].get<std::string>(); };
    json answers = json::array();
    if (question == "describe")
        return row(map.name(), map.width(), map.height(), map.neutrals(), map.areas(), map.chokePoints(),
                   map.bases(), map.starts(), map.walls(), map.layouts());
    if (question == "at") {
        const auto px = point<Position>(a);
        const WalkPosition walk(px.x >> 3, px.y >> 3);
        const TilePosition tile(px.x >> 5, px.y >> 5);
        return row(map.getArea(px), map.getArea(walk), map.getArea(tile), map.getNearestArea(px),
                   map.getNearestArea(walk), map.getNearestArea(tile), map.getAltitude(px),
                   map.getAltitude(walk));
    }
    if (question == "route") {
        const auto from = point<Position>(a[0]), to = point<Position>(a[1]);
        return row(map.getGroundDistance(from, to), map.getPath(from, to));
    }
    if (question == "walk") {
        const auto from = point<Position>(a[0]), to = point<Position>(a[1]);
        const auto buildings = static_cast<Buildings>(number(3));
        return row(map.getGroundDistance(from, to, number(2), buildings),
                   map.getPath(from, to, number(2), buildings),
                   map.getTilePath(from, to, number(2), buildings));
    }
    if (question == "nearest") {
        const auto px = point<Position>(a[0]);
        return row(map.getNearestBase(px), map.getNearestChokePoint(px),
                   indexOf(map.getNearestWall(px, number(1)), map.walls()));
    }
    if (question == "base_wall") return indexOf(map.getWall(*at(map.bases(), 0), number(1)), map.walls());
    if (question == "mineral_walks") {
        for (const ChokePoint& choke : map.chokePoints()) answers.push_back(choke.mineralWalk);
        return row(map.mineralWalks(), answers);
    }
    if (question == "gone") {
        for (const Neutral& neutral : map.neutrals())
            if (neutral.destroyed) answers.push_back(neutral.id);
        return answers;
    }
    if (question == "frame") return playFrame(bot, a);
    if (question == "used") return map.isUsed(point<TilePosition>(a));
    if (question == "site") {
        if (!bot.placement) bot.placement = map.getPlacement(map.starts().at(0), number(0));
        const std::optional<TilePosition> site = bot.placement->nextSite(number(1), at(map.bases(), 2));
        if (site && a[3] == true) bot.placement->reserve(number(1), *site);
        return show(site);
    }
    if (question == "release") bot.placement->release(number(0), point<TilePosition>(a[1]));
    if (question == "build") bot.builder.emplace(map, *at(map.walls(), 0));
    if (question == "let_out") return bot.builder->letOut(number(0));
    if (question == "let_in") return bot.builder->letIn(number(0));
    if (question == "accessible") return map.isAccessible(at(map.areas(), 0), at(map.areas(), 1));
    if (question == "wall")
        return indexOf(map.getWall(point<TilePosition>(a[0]), a[1].get<int>(), name()), map.walls());
    if (question == "layout")
        return indexOf(map.getLayout(point<TilePosition>(a[0]), a[1].get<int>(), name()), map.layouts());
    if (question == "inside")
        return tilesWhere(map, [&](TilePosition tile) { return at(map.walls(), 0)->isInside(tile); });
    if (question == "place")
        return place(map, *map.getStart(point<TilePosition>(a[0])), a[1].get<int>(), a[2]);
    if (question == "units") {
        for (const Neutral& neutral : map.neutrals()) answers.push_back(show(getUnit(game, neutral)));
        return answers;
    }
    for (std::size_t index = 0; index < a.size(); ++index) {
        if (question == "destroy") map.onNeutralDestroyed(at(map.neutrals(), index));
        if (question == "destroy_units") onUnitDestroy(map, game.getUnit(a[index].get<int>()));
        if (question == "destroy_all")
            for (const Neutral& neutral : map.neutrals()) map.onNeutralDestroyed(&neutral);
    }
    for (const ChokePoint& choke : map.chokePoints()) answers.push_back(row(choke.passes, choke.blocked));
    return answers;
}

int main() {
    Bot bot;
    auto& [game, loaded, placement, builder] = bot;
    for (std::string line; std::getline(std::cin, line);) {
        json a = json::parse(line);
        const std::string question = a[0].get<std::string>();
        a.erase(0);
        json answer;
        if (question == "load" || question == "play") {
            const std::string folder = a[0].get<std::string>();
            placement.reset();
            builder.reset();
            if (question == "play") game = gameOf(a[1]);
            loaded = question == "play" ? load(game, folder, a[2].get<std::string>())
                                        : load(folder, a[1].get<std::string>());
            answer = row(static_cast<bool>(loaded), loaded.error, loaded.message, loaded.snapshotPath);
        } else if (loaded.map) {
            try {
                answer = ask(bot, question, a);
            } catch (const std::logic_error& refusal) {
                answer = refusal.what();
            }
        }
        std::cout << answer.dump() << std::endl;
    }
}
