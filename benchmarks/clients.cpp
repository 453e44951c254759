// The C++ half of clients.py.
//
//     clients FOLDER KEY < pairs
//
// Each line of the input is "X Y X Y", answered with the ground distance or -1, or "gone ID". The last line
// of the output is the CPU seconds for loading, for 10,000 area queries, for 10,000 distances and for 10,000
// paths.
#include <ctime>
#include <iostream>
#include <random>

#include "mapkit.hpp"

template <class Work>
double leastSeconds(Work work) {
    double least = 1e9;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const std::clock_t start = std::clock();
        work();
        least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const mapkit::Loaded loaded = mapkit::load(argv[1], argv[2]);
    if (!loaded) {
        std::cerr << loaded.message << '\n';
        return 1;
    }
    mapkit::Map& map = *loaded.map;

    // Positions from which a worker can reach the first start, since a query that finds no way costs less.
    std::mt19937 random;
    std::uniform_int_distribution<int> x(0, 32 * map.width() - 1), y(0, 32 * map.height() - 1);
    std::vector<mapkit::Position> points;
    while (points.size() <= 10000) {
        const mapkit::Position point(x(random), y(random));
        if (map.getGroundDistance(point, map.starts().at(0).main->center)) points.push_back(point);
    }
    volatile bool sink = false;
    const auto queries = [&](auto query) {
        return leastSeconds([&] {
            for (std::size_t index = 1; index < points.size(); ++index)
                sink = query(points[index - 1], points[index]);
        });
    };
    const double seconds[] = {
        leastSeconds([&] { sink = static_cast<bool>(mapkit::load(argv[1], argv[2])); }),
        queries([&](auto point, auto) { return map.getArea(point) != nullptr; }),
        queries([&](auto from, auto to) { return *map.getGroundDistance(from, to) > 1000; }),
        queries([&](auto from, auto to) { return map.getPath(from, to)->empty(); }),
    };

    for (std::string word; std::cin >> word;) {
        if (std::size_t id = 0; word == "gone" && std::cin >> id) {
            map.onNeutralDestroyed(&map.neutrals().at(id));
            continue;
        }
        mapkit::Position from(std::stoi(word), 0), to;
        std::cin >> from.y >> to.x >> to.y;
        std::cout << map.getGroundDistance(from, to).value_or(-1) << '\n';
    }
    for (const double each : seconds) std::cout << each << ' ';
    std::cout << '\n';
}
