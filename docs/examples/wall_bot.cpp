// A BWAPI 4 bot that mines, builds its wall and does nothing else. It plays terran.
// Build it as a DLL, with the two headers from `mapkit client cpp` and nlohmann/json on the include path.
#include "mapkit_bwapi.hpp"

using BWAPI::Broodwar;

class WallBot : public BWAPI::AIModule {
public:
    void onStart() override {
        loaded = mapkit::load(*BWAPI::BroodwarPtr);
        if (!loaded) {
            Broodwar->printf("%s", loaded.message.c_str());
            return;
        }
        const BWAPI::Player self = Broodwar->self();
        wall = loaded.map->getWall(self->getStartLocation(), self->getRace(), "main");
    }

    void onUnitDestroy(BWAPI::Unit unit) override {
        if (loaded) mapkit::onUnitDestroy(*loaded.map, unit);
    }

    void onFrame() override {
        if (Broodwar->getFrameCount() % 24 != 0) return;
        for (const BWAPI::Unit unit : Broodwar->self()->getUnits()) {
            if (!unit->getType().isWorker()) continue;
            if (!worker || !worker->exists()) worker = unit;
            if (unit != worker && unit->isIdle())
                unit->gather(unit->getClosestUnit(BWAPI::Filter::IsMineralField));
        }
        if (wall && worker && !worker->isConstructing()) buildNext();
    }

private:
    // Takes the first step whose building is missing, so that a lost one is built again.
    void buildNext() const {
        for (const mapkit::BuildStep& step : wall->steps) {
            if (ownBuildingAt(step.tile)) continue;
            const bool byWorker = step.command == mapkit::Command::Build;
            // The game refuses a site that is unexplored, so the worker waits there.
            if (!mapkit::issue(step, byWorker ? worker : ownBuildingAt(step.builderTile)))
                worker->move(BWAPI::Position(step.tile + BWAPI::TilePosition(1, 1)));
            return;
        }
    }

    static BWAPI::Unit ownBuildingAt(BWAPI::TilePosition tile) {
        for (const BWAPI::Unit unit : Broodwar->self()->getUnits())
            if (unit->getType().isBuilding() && unit->getTilePosition() == tile) return unit;
        return nullptr;
    }

    mapkit::Loaded loaded;
    const mapkit::Wall* wall = nullptr;
    BWAPI::Unit worker = nullptr;
};

extern "C" __declspec(dllexport) void gameInit(BWAPI::Game* game) { BWAPI::BroodwarPtr = game; }
extern "C" __declspec(dllexport) BWAPI::AIModule* newAIModule() { return new WallBot; }
