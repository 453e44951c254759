// ---- Building a wall, closing it, and letting units through. ----

enum class WallState {
    Building,  // a building, a plug or the builder is not in its place
    Closed,
    Open,  // for a unit that passes
};

namespace detail {
// It works from what stands in each frame, so it replaces whatever is lost: a building, the builder or a
// plug.
class WallBuilder {
public:
    // The map must be kept up to date, and must outlive the builder.
    WallBuilder(const Map& map, const Wall& wall)
        : map_(&map), wall_(&wall), rest_(map, wall), crew_(map, wall), plugIds_(wall.plugs.size(), -1) {}

    // Call this every frame, and give the orders that it returns.
    std::vector<WallOrder> update(const PlayerState& player) {
        crew_.beginFrame(player);
        needs_.clear();
        const bool isBuilt = build();
        for (auto entry = travellers_.begin(); entry != travellers_.end();) {
            const UnitState* walker = crew_.unit(entry->first);
            entry = walker && lead(*walker, entry->second) ? std::next(entry) : travellers_.erase(entry);
        }
        const bool isPlugged = placePlugs(), isGateDown = crew_.workGate();
        state_ = isBuilt && isPlugged && isGateDown ? WallState::Closed : WallState::Building;
        if (crew_.wantsGateUp || (crew_.wantsPlugsAside && !plugIds_.empty())) state_ = WallState::Open;
        return crew_.orders;
    }

    WallState state() const { return state_; }
    // The step that comes next, for which the bot should save, or null once all are begun.
    const BuildStep* nextStep() const { return next_; }
    // What the wall waits for and the bot has not begun to make: buildings elsewhere, gas, a worker or plugs.
    const std::vector<UnitType>& needs() const { return needs_; }

    // Whether the builder is giving this unit its orders, so that the bot should give it none.
    bool uses(int unitId) const {
        return unitId == builderId_ || contains(plugIds_, unitId) || travellers_.count(unitId) ||
               (unitId == crew_.gateId && crew_.wantsGateUp);
    }

    // The wall opens as the unit comes near, and closes behind it. False if the wall has no way out.
    bool letOut(int unitId) { return letThrough(unitId, true); }
    bool letIn(int unitId) { return letThrough(unitId, false); }

private:
    static constexpr int arrivedWithin = 24;
    // A traveller that passes no waypoint for this long is given up, so that the wall closes again.
    static constexpr int giveUpFrames = 480;

    struct Traveller {
        bool outwards = true;
        std::optional<Trip> passage;
    };

    const std::vector<UnitState>& units() const { return crew_.player.units; }
    int race() const { return static_cast<int>(wall_->race); }

    // The gate counts as standing while it is in the air.
    const UnitState* buildingOf(const BuildStep& step) const {
        return first(units(), [&](const UnitState& one) {
            if (step.gate && one.id == crew_.gateId) return true;
            return !one.lifted && servesAs(one.type, step.type) &&
                   one.position == kindOf(step.type).centerAt(step.tile);
        });
    }

    // The nearest free unit of a type, or -1. One from outside is taken only if there is no other.
    int recruit(int type, Position to) const {
        const UnitState* best = cheapest(units(), [&](const UnitState& one) {
            const bool isFree =
                one.type == type && one.available && one.completed && !one.constructing && !uses(one.id);
            return isFree ? straight(one.position, to) + (crew_.isInside(one.position) ? 0 : 4096) : never;
        });
        return best ? best->id : -1;
    }

    // Whether the bot has this finished. If it has not even begun one, that is a need.
    bool require(int type) {
        if (!first(units(), [&](const UnitState& one) { return servesAs(one.type, type); }))
            needs_.push_back(UnitType(type));
        return first(units(), [&](const UnitState& one) {
            return servesAs(one.type, type) && (one.completed || one.type != type);
        });
    }

    bool isReady(const BuildStep& step) {
        const Kind& kind = kindOf(step.type);
        if (kind.gas > crew_.player.gas) require(item(gasBuildings, race()));
        bool ready = kind.minerals <= crew_.player.minerals && kind.gas <= crew_.player.gas;
        for (const int type : kind.required) ready &= type == 0 || require(type);
        return ready && (step.command == Command::Morph || map_->supports(step.type, step.tile));
    }

    // True once every building is finished and the builder is inside.
    bool build() {
        const BuildStep* before = std::exchange(next_, nullptr);
        const UnitState* unfinished = nullptr;
        for (const BuildStep& step : wall_->steps) {
            const UnitState* building = buildingOf(step);
            if (step.gate) crew_.gateId = building ? building->id : -1;
            if (!building && !next_) next_ = &step;
            if (building && !building->completed && !unfinished) unfinished = building;
        }
        if (next_ != before) tries_ = 0;
        if (!crew_.unit(builderId_) || crew_.unit(builderId_)->type != item(workers, race())) builderId_ = -1;
        // The bot must first remove what the plan assumes to be gone.
        if (first(wall_->assumedGone, [](const Neutral* neutral) { return !neutral->destroyed; }))
            return false;
        const bool ready = next_ && isReady(*next_);
        // Only a terran building needs its builder to stay.
        if (unfinished && item(workers, race()) == scv && !kindOf(unfinished->type).has(Kind::Addon)) {
            resume(*unfinished);
        } else if (next_ && next_->command == Command::Build) {
            if (builderId_ >= 0 || needs_.empty()) place(ready);
        } else {
            if (ready) morphOrAddOn();
            if (builderId_ >= 0) comeHome(*crew_.unit(builderId_));
        }
        return !next_ && !unfinished && builderId_ < 0;
    }

    const UnitState* builderFor(Position site) {
        if (builderId_ < 0) builderId_ = recruit(item(workers, race()), site);
        const auto isComing = [&](const UnitState& one) {
            return one.type == item(workers, race()) && one.available && !uses(one.id);
        };
        if (builderId_ < 0 && !first(units(), isComing)) needs_.push_back(UnitType(item(workers, race())));
        return crew_.unit(builderId_);
    }

    // The plugs make way for a builder that is outside, unless they are still to come.
    int walkBuilder(const UnitState& builder, Position goal) {
        crew_.wantsPlugsAside |= crew_.isInside(goal) && !crew_.isInside(builder.position) &&
                                 straight(builder.position, wall_->center) < Crew::opensWithin &&
                                 first(plugIds_, [](int id) { return id >= 0; });
        return crew_.walk(builder, goal);
    }

    void resume(const UnitState& building) {
        const UnitState* builder = builderFor(building.position);
        if (!builder || builder->constructing) return;
        if (straight(builder->position, building.position) < Crew::opensWithin)
            crew_.give({WallOrder::Resume, builder->id, {}, nullptr, building.id});
        else
            walkBuilder(*builder, rest_.nearest(building.position));
    }

    void place(bool ready) {
        const Position site = kindOf(next_->type).centerAt(next_->tile);
        const UnitState* builder = builderFor(site);
        if (!builder) return;
        const int patience = builder->constructing ? 3 * Crew::replanFrames : Crew::orderFrames;
        if (tries_ > 0 && crew_.framesSinceOrder(builder->id) < patience) return;
        // The game refuses a site that has not been seen, so after a few tries the builder goes right there.
        const Position stand = tries_ % 4 == 3          ? site
                               : next_->builderPosition ? *next_->builderPosition
                                                        : rest_.nearest(site);
        if (straight(builder->position, stand) > arrivedWithin) {
            const int setbacks = walkBuilder(*builder, stand);
            const bool isFar = straight(builder->position, site) > Crew::opensWithin;
            // A worker that the miners have shut in hands the job to another.
            if (const int other = isFar && setbacks > 1 ? recruit(builder->type, site) : -1; other >= 0)
                builderId_ = other;
            // Something may stand in its place, and then anywhere near will do.
            if (isFar || setbacks == 0) return;
        }
        if (!ready || crew_.framesSinceOrder(builder->id) < Crew::orderFrames) return;
        ++tries_;
        crew_.give({WallOrder::Step, builder->id, {}, next_});
    }

    void morphOrAddOn() {
        const UnitState* parent = first(units(), [&](const UnitState& one) {
            return kindOf(one.type).isBuilding() && one.completed &&
                   kindOf(one.type).tileAt(one.position) == next_->builderTile;
        });
        if (parent) crew_.give({WallOrder::Step, parent->id, {}, next_});
    }

    void comeHome(const UnitState& builder) {
        const Position home = rest_.nearest(wall_->center);
        if (!crew_.isInside(builder.position) || straight(builder.position, home) > 2 * arrivedWithin) {
            walkBuilder(builder, home);
        } else {
            crew_.orders.push_back({WallOrder::Move, builder.id, home});
            builderId_ = -1;
        }
    }

    bool letThrough(int unitId, bool outwards) {
        if (!wall_->wayOut.empty() && !uses(unitId)) travellers_[unitId].outwards = outwards;
        return travellers_.count(unitId) > 0;
    }

    // False once the unit is through, or has been given up.
    bool lead(const UnitState& walker, Traveller& traveller) {
        const Position at = walker.position;
        if (!traveller.passage) {
            // A tile that the wall runs through is neither inside nor outside, so the tiles round it count
            // too.
            bool mayBeInside = false;
            for (int cell = 0; cell < 9; ++cell)
                mayBeInside |= crew_.isInside({at.x + cell % 3 * 32 - 32, at.y + cell / 3 * 32 - 32});
            if (traveller.outwards ? !mayBeInside : crew_.isInside(at)) return false;
            std::vector<Position> way = wall_->wayOut;
            if (!traveller.outwards) std::reverse(way.begin(), way.end());
            if (straight(at, way[0]) > Crew::opensWithin)
                return crew_.walk(walker, way[0]) * Crew::replanFrames < giveUpFrames;
            // The way may begin in a corridor, which the plugs need.
            if (!traveller.outwards) way.push_back(rest_.nearest(way.back()));
            traveller.passage.emplace(way, crew_.player.frame);
        }
        Trip& passage = *traveller.passage;
        crew_.wantsGateUp |= crew_.gateId >= 0;
        crew_.wantsPlugsAside = true;
        if (!crew_.isGateInTheWay() && (passage.hasBegun() || arePlugsAside()))
            passage.lead(walker, crew_.player.frame, crew_.orders);
        // On its way to the first waypoint it may pass near the last, so near is enough only once it has
        // stopped.
        const int within = walker.idle ? 2 * arrivedWithin : arrivedWithin / 2;
        const bool isThrough =
            straight(at, passage.goal()) <= within && crew_.isInside(at) != traveller.outwards;
        return !isThrough && passage.framesWithoutProgress(crew_.player.frame) < giveUpFrames;
    }

    // A plug that has stepped aside may still stand in a traveller's way, and then goes further.
    bool isJammed() const {
        return std::any_of(travellers_.begin(), travellers_.end(), [&](const auto& entry) {
            const std::optional<Trip>& passage = entry.second.passage;
            return passage && passage->framesWithoutProgress(crew_.player.frame) > Crew::replanFrames;
        });
    }

    bool arePlugsAside() const {
        for (std::size_t index = 0; index < plugIds_.size(); ++index) {
            const UnitState* plug = crew_.unit(plugIds_[index]);
            if (plug && straight(plug->position, wall_->plugs[index].position) < 2 * arrivedWithin)
                return false;
        }
        return true;
    }

    // True if every plug holds its place.
    bool placePlugs() {
        bool allHold = true;
        std::vector<Position> taken;
        std::map<int, int> spare;  // by type
        for (const UnitState& one : units()) spare[one.type] += one.available;
        for (std::size_t index = 0; index < plugIds_.size(); ++index) {
            const Plug& plug = wall_->plugs[index];
            int& id = plugIds_[index];
            if (!crew_.unit(id) || crew_.unit(id)->type != plug.type) id = -1;
            if (!next_ && --spare[plug.type] < 0) needs_.push_back(plug.type);
            if (id < 0 && !next_ && builderId_ < 0) id = recruit(plug.type, plug.position);
            const UnitState* walker = crew_.unit(id);
            if (walker && crew_.wantsPlugsAside) {
                taken.push_back(isJammed() ? rest_.home : rest_.nearest(plug.position, taken));
                if (straight(walker->position, taken.back()) > arrivedWithin)
                    crew_.walk(*walker, taken.back());
            }
            allHold &= walker && !crew_.wantsPlugsAside && hold(*walker, plug);
        }
        return allHold;
    }

    bool hold(const UnitState& walker, const Plug& plug) {
        const int off = (std::max)(std::abs(walker.position.x - plug.position.x),
                                   std::abs(walker.position.y - plug.position.y));
        if (off <= plug.slack && walker.holding) return true;
        if (off <= plug.slack && walker.idle)
            crew_.give({WallOrder::Hold, walker.id});
        else
            crew_.walk(walker, aimOf(plug));
        return false;
    }

    // The game stops a unit as soon as it touches a building that it would touch at its goal too.
    // So a plug that is planned right against one is sent a pixel off, if its slack allows.
    Position aimOf(const Plug& plug) const {
        for (const int dy : {0, -1, 1}) {
            for (const int dx : {0, -1, 1}) {
                const Position aim(plug.position.x + dx, plug.position.y + dy);
                const auto touches = [&](const UnitState& one) {
                    return kindOf(one.type).isBuilding() &&
                           boxOf(one).grown(1).overlaps(kindOf(plug.type).boxAt(aim));
                };
                if (plug.slack > 0 && !first(units(), touches)) return aim;
            }
        }
        return plug.position;
    }

    const Map* map_;
    const Wall* wall_;
    RestingPlaces rest_;
    Crew crew_;
    int builderId_ = -1, tries_ = 0;  // tries at the next step
    std::vector<int> plugIds_;
    std::map<int, Traveller> travellers_;
    const BuildStep* next_ = nullptr;
    std::vector<UnitType> needs_;
    WallState state_ = WallState::Building;
};
}  // namespace detail

using WallBuilder = detail::WallBuilder;
