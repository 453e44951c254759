// The mapkit reader for a BWAPI 4 bot. Positions, unit types and races in mapkit.hpp become BWAPI's own.
//
//     mapkit::Loaded loaded;
//     void onStart() override { loaded = mapkit::load(*BWAPI::BroodwarPtr); }
//     void onUnitDestroy(BWAPI::Unit unit) override { if (loaded) mapkit::onUnitDestroy(*loaded.map, unit); }
#ifndef MAPKIT_BWAPI_HPP
#define MAPKIT_BWAPI_HPP

#ifdef MAPKIT_HPP
#error "Include mapkit_bwapi.hpp in place of mapkit.hpp."
#endif

#include <BWAPI.h>

#include "mapkit.hpp"

namespace mapkit {

inline Snapshot takeSnapshot(BWAPI::Game& game) {
    Snapshot snapshot;
    snapshot.name = game.mapName();
    snapshot.hash = game.mapHash();
    snapshot.width = game.mapWidth();
    snapshot.height = game.mapHeight();
    for (const BWAPI::TilePosition& tile : game.getStartLocations()) snapshot.startLocations.push_back(tile);
    for (const BWAPI::Unit unit : game.getStaticNeutralUnits()) {
        snapshot.neutrals.push_back({unit->getID(), unit->getInitialType().getID(),
                                     unit->getInitialPosition(), unit->getInitialResources()});
    }
    for (int y = 0; y < 4 * snapshot.height; ++y)
        for (int x = 0; x < 4 * snapshot.width; ++x) snapshot.walkable.push_back(game.isWalkable(x, y));
    for (int y = 0; y < snapshot.height; ++y) {
        for (int x = 0; x < snapshot.width; ++x) {
            snapshot.buildable.push_back(game.isBuildable(x, y));
            snapshot.groundHeight.push_back(static_cast<std::uint8_t>(game.getGroundHeight(x, y)));
        }
    }
    return snapshot;
}

// Call this in onStart.
inline Loaded load(BWAPI::Game& game, const std::string& folder = "bwapi-data/AI/mapkit",
                   const std::string& writeFolder = "bwapi-data/write") {
    return load(folder, takeSnapshot(game), writeFolder);
}

// Call this with any unit that is destroyed, and with a neutral that you find gone from where it stood.
inline void onUnitDestroy(Map& map, BWAPI::Unit unit) {
    if (unit) map.onNeutralDestroyed(map.getNeutral(unit->getID()));
}

// Null if the game does not list this neutral.
inline BWAPI::Unit getUnit(BWAPI::Game& game, const Neutral& neutral) {
    return neutral.unitId < 0 ? nullptr : game.getUnit(neutral.unitId);
}

// Gives the step's order to a worker, or to the building at its `builderTile`. False if the game refuses it.
inline bool issue(const BuildStep& step, BWAPI::Unit builder) {
    if (!builder) return false;
    if (step.command == Command::BuildAddon) return builder->buildAddon(step.type);
    if (step.command == Command::Morph) return builder->morph(step.type);
    return builder->build(step.type, step.tile);
}

}  // namespace mapkit

#endif
