// Loads a wall from the folder that `mapkit analyze --out-dir` wrote.
//
//     g++ -std=c++17 load_wall.cpp -o load_wall
//     ./load_wall FOLDER MAP_HASH START_X START_Y RACE main|front
#include <array>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

using nlohmann::json;
using Tile = std::array<int, 2>;

// In a bot, `hash` is Broodwar->mapHash() and `start` is Broodwar->self()->getStartLocation().
std::optional<json> loadWall(const std::string& folder, const std::string& hash, Tile start,
                             const std::string& race, const std::string& at) {
    const json index = json::parse(std::ifstream(folder + "/index.json"));
    if (index.at("format") != 1 || !index.at("files").contains(hash)) return std::nullopt;

    const std::string name = index.at("files").at(hash);
    const json map = json::parse(std::ifstream(folder + "/" + name));
    for (const json& wall : map.at("walls")) {
        if (wall.at("start_tile").get<Tile>() == start && wall.at("race") == race && wall.at("at") == at &&
            (wall.at("status") == "sealed" || wall.at("status") == "plugged"))
            return wall;
    }
    return std::nullopt;
}

int main(int argc, char** argv) try {
    if (argc != 7) {
        std::cerr << "usage: load_wall FOLDER MAP_HASH START_X START_Y RACE main|front\n";
        return 2;
    }
    const auto wall = loadWall(argv[1], argv[2], {std::stoi(argv[3]), std::stoi(argv[4])}, argv[5], argv[6]);
    if (!wall) {
        std::cerr << "no wall for this map and start\n";
        return 1;
    }
    // In build order. A bot wants BWAPI::UnitType(type_id) and BWAPI::TilePosition(tile[0], tile[1]).
    for (const json& building : wall->at("buildings")) {
        const Tile tile = building.at("tile");
        std::cout << "build " << building.at("type_id") << " at tile " << tile[0] << ',' << tile[1] << '\n';
    }
    for (const json& plug : wall->at("plugs")) {
        const json& px = plug.at("px");
        std::cout << "hold " << plug.at("type_id") << " at pixel " << px[0] << ',' << px[1] << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
