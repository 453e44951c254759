// ---- Reading what a bot builds: the steps of a plan, and the sites at a start. ----

namespace detail {
inline Plug readPlug(const Json& plug) {
    const Json& slack = optionalAt(plug, "slack_px");
    return {unitType(plug.at("type_id")), pixel(plug.at("px")), slack.is_null() ? 0 : integer(slack)};
}

// A building is one order, or two if it is a colony that grows from a creep colony.
inline void addSteps(const Json& building, BuildStep step, std::vector<BuildStep>& steps) {
    step.tile = step.builderTile = tile(building.at("tile"));
    const Position center = pixel(building.at("px"));
    step.width = center.x / 16 - 2 * step.tile.x;
    step.height = center.y / 16 - 2 * step.tile.y;
    step.role = text(building.at("role"));
    const int type = unitType(building.at("type_id"));
    if (type == sporeColony || type == sunkenColony) {
        step.type = UnitType(creepColony);
        steps.push_back(step);
        step.command = Command::Morph;
    } else if (morphedFrom(type) >= 0) {
        step.command = Command::Morph;
    } else if (kindOf(type).has(Kind::Addon)) {
        step.command = Command::BuildAddon;
        step.builderTile = TilePosition(step.tile.x - 4, step.tile.y - 1);
    }
    step.type = UnitType(type);
    steps.push_back(step);
}

inline std::vector<BuildStep> readSteps(const Json& plan) {
    std::vector<BuildStep> steps;
    for (std::size_t index = 0; !plan.is_null() && index < list(plan.at("buildings")).size(); ++index) {
        BuildStep order;
        order.gate = optionalAt(plan, "gate") == index;
        // A wall says this in its stages, and a layout in a list of indices.
        for (const Json& stage : optionalAt(plan, "stages")) {
            if (stage.at("building") != index) continue;
            order.liftFirst = stage.at("lift_first") == true;
            if (const Json& px = optionalAt(stage, "builder_px"); !px.is_null())
                order.builderPosition = pixel(px);
        }
        for (const Json& building : optionalAt(plan, "lift_first"))
            if (building == index) order.liftFirst = true;
        addSteps(plan.at("buildings").at(index), order, steps);
    }
    return steps;
}

inline void readSlots(const Json& pools, ByRace<Slots>& byRace) {
    for (const Json& pool : pools) {
        Slots& slots = byRace[race(pool.at("race"))];
        slots.sources = each(pool.at("source_tiles"), tile);
        const auto source = [&](const Json& index) { return *byId(slots.sources, index); };
        int size = 0;
        for (const char* key : {"large", "medium", "small"}) {
            for (const Json& slot : list(pool.at(key))) {
                slots.slots.push_back({tile(slot.at("tile")), static_cast<SlotSize>(size),
                                       slot.at("addon") == true, each(slot.at("sources"), source)});
            }
            ++size;
        }
    }
}

inline void readStartSpots(const Json& entry, Start& start) {
    start.scoutOrder = each(entry.at("scout_order"), tile);
    start.proxySites = each(entry.at("proxy_sites"), [](const Json& site) {
        return ProxySite{tile(site.at("tile")), tile(site.at("pylon_tile")), integer(site.at("ground_px"))};
    });
    start.overlordSpots = each(entry.at("overlord_spots"), [](const Json& spot) {
        return OverlordSpot{pixel(spot.at("px")), text(spot.at("watches"))};
    });
    readSlots(entry.at("slots"), start.slots);
}
}  // namespace detail
