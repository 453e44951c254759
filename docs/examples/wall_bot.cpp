// A BWAPI bot of any race. It mines, builds and closes its wall, and then sends a worker out through it.
// Build it as a library, with the headers from `mapkit client cpp` and nlohmann/json on the include path.
#include "mapkit_bwapi.hpp"

using namespace BWAPI;

struct WallBot : AIModule {
    std::string wallName = "main";
    mapkit::Loaded loaded;
    std::optional<mapkit::WallBuilder> builder;
    std::optional<mapkit::Placement> placement;
    Player self = nullptr;
    Unit scout = nullptr;

    void onStart() override {
        loaded = mapkit::load(*BroodwarPtr);
        Broodwar->printf("%s", loaded.message.c_str());
        self = Broodwar->self();
        const mapkit::Wall* wall = loaded.map->getWall(self->getStartLocation(), self->getRace(), wallName);
        if (!wall) return;
        builder.emplace(*loaded.map, *wall);
        placement = loaded.map->getPlacement(*loaded.map->getStart(wall->start), wall->race);
        placement->reserve(*wall);
    }

    void onUnitDestroy(Unit unit) override { mapkit::onUnitDestroy(*loaded.map, unit); }

    void onFrame() override {
        mapkit::onFrame(*loaded.map, *BroodwarPtr);
        if (!builder) return;
        const mapkit::WallState state = mapkit::update(*builder, *BroodwarPtr, !Filter::IsGatheringGas);
        if (Broodwar->getFrameCount() % 12 != 0) return;
        if (state == mapkit::WallState::Closed && !scout && (scout = miner()))
            builder->letOut(scout->getID());
        const UnitType supply = self->getRace().getSupplyProvider(), worker = self->getRace().getWorker();
        const bool lacksSupply = self->supplyUsed() + 4 > self->supplyTotal();
        if (lacksSupply && !self->incompleteUnitCount(supply) && !builder->nextStep()) make(supply);
        else if (self->allUnitCount(worker) < 7) make(worker);
        else if (!builder->needs().empty()) make(builder->needs().front());
        mine();
    }

    bool isFree(Unit unit) { return unit->isCompleted() && unit != scout && !builder->uses(unit->getID()); }

    Position home() { return Position(self->getStartLocation()) + Position(64, 48); }

    // The one nearest to the depot, since the others may be shut in between the patches.
    Unit miner() {
        const auto mines = [&](Unit unit) { return isFree(unit) && unit->isGatheringMinerals(); };
        return Broodwar->getClosestUnit(home(), Filter::IsOwned && mines);
    }

    void mine() {
        Unit refinery = nullptr;
        int onGas = 0;
        for (const Unit unit : self->getUnits()) {
            onGas += unit->isGatheringGas();
            if (isFree(unit) && unit->getType().isRefinery()) refinery = unit;
            if (isFree(unit) && unit->getType().isWorker() && unit->isIdle())
                unit->gather(Broodwar->getClosestUnit(home(), Filter::IsMineralField));
        }
        if (refinery && onGas < 2 && miner()) miner()->gather(refinery);
    }

    // Makes a unit or a building, or else the first thing that it needs.
    void make(UnitType type) {
        for (const auto& needed : type.requiredUnits())
            if (needed.first.isBuilding() && !self->allUnitCount(needed.first)) return make(needed.first);
        const UnitType refinery = self->getRace().getRefinery();
        if (type.gasPrice() > self->gas() && !self->allUnitCount(refinery)) return make(refinery);
        for (const Unit unit : self->getUnits())
            if (unit->getBuildType() == type && (type.isBuilding() || type.supplyProvided())) return;
        if (!type.isBuilding()) {
            for (const Unit unit : self->getUnits())
                if (isFree(unit) && !unit->isTraining() && unit->train(type)) return;
        } else if (const std::optional<TilePosition> site = placement->nextSite(type)) {
            // The game refuses a site that is unexplored, so the worker goes and looks.
            if (miner() && Broodwar->canMake(type) && !miner()->build(type, *site))
                miner()->move(Position(*site));
        } else {
            const auto source = type.requiresPsi() ? UnitTypes::Protoss_Pylon : UnitTypes::Zerg_Creep_Colony;
            if (type != source && !self->incompleteUnitCount(source)) make(source);
        }
    }
};

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif
extern "C" EXPORTED void gameInit(Game* game) { BroodwarPtr = game; }
extern "C" EXPORTED AIModule* newAIModule() { return new WallBot; }
