// The mapkit reader for a bot on BWAPI 4.2 or later. Positions, unit types and races become BWAPI's own.
//
//     mapkit::Loaded loaded;
//     void onStart() override { loaded = mapkit::load(*BWAPI::BroodwarPtr); }
//     void onFrame() override { mapkit::onFrame(*loaded.map, *BWAPI::BroodwarPtr); }
//     void onUnitDestroy(BWAPI::Unit unit) override { mapkit::onUnitDestroy(*loaded.map, unit); }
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
    Loaded loaded = load(folder, takeSnapshot(game), writeFolder);
    if (loaded.map)
        loaded.map->setCreepTest([&game](TilePosition tile) { return game.hasCreep(tile.x, tile.y); });
    return loaded;
}

inline UnitState stateOf(BWAPI::Game& game, BWAPI::Unit unit) {
    UnitState state{unit->getID(), unit->getType(), unit->getPosition()};
    state.own = unit->getPlayer() == game.self();
    state.completed = unit->isCompleted();
    state.lifted = unit->isLifted();
    state.idle = unit->isIdle();
    state.holding = unit->isHoldingPosition();
    state.constructing = unit->isConstructing();
    return state;
}

// Call this in onFrame. BWAPI has no event for a building that lifts or lands, or that is lost out of sight.
inline void onFrame(Map& map, BWAPI::Game& game) {
    for (const BWAPI::Unit unit : game.getAllUnits())
        if (detail::kindOf(unit->getType()).isBuilding()) map.onUnitUpdate(stateOf(game, unit));
    std::vector<int> missing;
    const auto look = [&](int id, Position position) {
        const BWAPI::Unit unit = game.getUnit(id);
        const bool stands = unit && unit->exists() && detail::kindOf(unit->getType()).isBuilding();
        if (!stands && game.isVisible(position.x / 32, position.y / 32)) missing.push_back(id);
    };
    for (const auto& [id, building] : map.buildings()) look(id, building.position);
    // Eggs and other units may be cloaked, so not seeing one proves nothing.
    for (const Neutral& neutral : map.neutrals())
        if (!neutral.destroyed && neutral.unitId >= 0 && detail::kindOf(neutral.type).isBuilding())
            look(neutral.unitId, neutral.position);
    map.onUnitsMissing(missing, game.getFrameCount());
}

// Call this in onUnitDestroy.
inline void onUnitDestroy(Map& map, BWAPI::Unit unit) {
    if (unit) map.onUnitDestroyed(unit->getID());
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

inline bool issue(const WallOrder& order, BWAPI::Game& game) {
    const BWAPI::Unit unit = game.getUnit(order.unitId);
    switch (order.kind) {
        case WallOrder::Hold: return unit->holdPosition();
        case WallOrder::Step: return issue(*order.step, unit);
        case WallOrder::Resume: return unit->rightClick(game.getUnit(order.targetId));
        case WallOrder::Lift: return unit->lift();
        case WallOrder::Land: return unit->land(order.step->tile);
        default: return unit->move(order.position, order.kind == WallOrder::QueueMove);
    }
}

// Call this every frame, after `onFrame`. With `mayTake`, only the units that pass it become builders or
// plugs.
inline WallState update(WallBuilder& builder, BWAPI::Game& game,
                        const std::function<bool(BWAPI::Unit)>& mayTake = nullptr) {
    PlayerState player{game.getFrameCount(), game.self()->minerals(), game.self()->gas(), {}};
    for (const BWAPI::Unit unit : game.self()->getUnits()) {
        UnitState state = stateOf(game, unit);
        state.available = !mayTake || mayTake(unit) || builder.uses(state.id);
        // An egg counts as what will hatch, so that it is not asked for again.
        constexpr int egg = 36;
        if (state.type == egg) {
            state.type = unit->getBuildType();
            state.completed = false;
        }
        player.units.push_back(state);
    }
    std::sort(player.units.begin(), player.units.end(),
              [](const UnitState& a, const UnitState& b) { return a.id < b.id; });
    for (const WallOrder& order : builder.update(player)) issue(order, game);
    return builder.state();
}

}  // namespace mapkit

#endif
