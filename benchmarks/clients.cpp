// The C++ half of clients.py.
//
//     clients FOLDER SNAPSHOT WRITE_FOLDER < questions
//
// Each line of the input is "gone ID", or "TYPE X Y X Y", which is answered with the ground distance or -1.
// Type -1 asks without a type. The last line of the output is the CPU seconds for each of TIMED in
// clients.py.
#include <ctime>
#include <iostream>
#include <random>

#include "mapkit.hpp"

using namespace mapkit;

template <class Work>
double seconds(Work work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

template <class Work>
double leastSeconds(Work work) {
    return std::min({seconds(work), seconds(work), seconds(work), seconds(work), seconds(work)});
}

Snapshot readSnapshot(const char* path) {
    const auto json = nlohmann::json::parse(std::ifstream(path));
    Snapshot game{"", json["hash"], json["size_tiles"][0], json["size_tiles"][1], {}, {}, {}, {}, {}};
    for (const auto& tile : json["start_tiles"]) game.startLocations.emplace_back(tile[0], tile[1]);
    for (const auto& unit : json["neutrals"])
        game.neutrals.push_back(
            {int(game.neutrals.size()), unit["type_id"], {unit["px"][0], unit["px"][1]}, unit["amount"]});
    for (const auto& [key, grid] : {std::pair{"walkable", &game.walkable},
                                    {"buildable", &game.buildable},
                                    {"height", &game.groundHeight}})
        for (const std::string row : json[key])
            for (const char digit : row) grid->push_back(digit - '0');
    return game;
}

// The slowest of the calls that do most, on a map that has answered nothing yet.
double slowestCall(const char* folder, const Snapshot& game) {
    std::vector<double> least;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const Loaded loaded = load(folder, game, "");
        Map& map = *loaded.map;
        std::vector<double> times;
        const Position home = map.starts().at(0).main->center;
        for (const Base& base : map.bases())
            for (const int type : {37, 66})
                times.push_back(seconds([&] { map.getPath(base.center, home, type, Buildings::Avoid); }));
        // A start with no way to it makes a first search cover all the ground.
        for (const Base& base : map.bases())
            if (base.island) times.push_back(seconds([&] { map.getGroundDistance(base.center, home, 39); }));
        times.push_back(seconds([&] { map.getPath(map.starts().back().main->center, home, 0); }));
        for (const Wall& wall : map.walls()) {
            if (!wall.holds()) continue;
            const PlayerState player{0, 50, 0, {{9000, std::array{41, 7, 64}[int(wall.race)], home}}};
            times.push_back(seconds([&] { WallBuilder(map, wall).update(player); }));
        }
        for (const Neutral& neutral : map.neutrals())
            times.push_back(seconds([&] { map.onNeutralDestroyed(&neutral); }));
        least.resize(times.size(), 1e9);
        for (std::size_t call = 0; call < times.size(); ++call)
            least[call] = std::min(least[call], times[call]);
    }
    return *std::max_element(least.begin(), least.end());
}

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    const Snapshot game = readSnapshot(argv[2]);
    const Loaded loaded = load(argv[1], game.hash);
    if (!loaded) {
        std::cerr << loaded.message << '\n';
        return 1;
    }
    Map& map = *loaded.map;

    // Positions from which a worker can reach the first start, since a query that finds no way costs less.
    std::mt19937 random;
    std::uniform_int_distribution<int> x(0, 32 * map.width() - 1), y(0, 32 * map.height() - 1);
    std::vector<Position> points;
    while (points.size() <= 10000) {
        const Position point(x(random), y(random));
        if (map.getGroundDistance(point, map.starts().at(0).main->center)) points.push_back(point);
    }
    volatile bool sink = false;
    const auto queries = [&](std::size_t many, auto query) {
        return leastSeconds([&] {
            for (std::size_t index = 1; index <= many; ++index)
                sink = bool(query(points[index - 1], points[index]));
        });
    };
    const double times[] = {
        leastSeconds([&] { sink = bool(load(argv[1], game, "")); }),
        leastSeconds([&] { sink = bool(load(argv[3], game, argv[3])); }),
        slowestCall(argv[1], game),
        queries(10000, [&](auto point, auto) { return map.getArea(point); }),
        queries(10000, [&](auto from, auto to) { return map.getGroundDistance(from, to); }),
        queries(10000, [&](auto from, auto to) { return map.getPath(from, to); }),
        queries(100, [&](auto from, auto to) { return map.getGroundDistance(from, to, 66); }),
        queries(100, [&](auto from, auto) { return map.getGroundDistance(from, points[0], 66); }),
    };

    for (std::string word; std::cin >> word;) {
        if (std::size_t id = 0; word == "gone" && std::cin >> id) {
            map.onNeutralDestroyed(&map.neutrals().at(id));
            continue;
        }
        Position from, to;
        std::cin >> from.x >> from.y >> to.x >> to.y;
        const int type = std::stoi(word);
        std::cout << (type < 0 ? map.getGroundDistance(from, to) : map.getGroundDistance(from, to, type))
                         .value_or(-1)
                  << '\n';
    }
    for (const double each : times) std::cout << each << ' ';
    std::cout << '\n';
}
