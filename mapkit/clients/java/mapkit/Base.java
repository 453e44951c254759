package mapkit;

import java.util.List;

/** A site for a resource depot, and what it mines. */
public final class Base {
    /** 2x2 sites for static defence, best first. For protoss, a pylon at `pylon` powers them all. */
    public static final class Defenses {
        public final List<Tile> tiles;
        public final Tile pylon;

        Defenses(Value entry) {
            tiles = entry.optionalAt("tiles").each(Value::tile);
            pylon = entry.optionalAt("pylon_tile").orNull(Value::tile);
        }
    }

    public final int id;
    public final Tile location;
    public final Pixel center;
    /** Null on an unknown map, and for a site on a speck of ground. */
    public final Area area;
    public final boolean starting;
    public final boolean natural;
    public final boolean island;
    /** These include the ones that are mined out. */
    public final List<Neutral> minerals;
    public final List<Neutral> geysers;
    /** These must go before the depot can be built. */
    public final List<Neutral> blockingNeutrals;
    /** An enemy arrives by the first. */
    public final List<ChokePoint> chokePoints;
    public final List<Tile> mineralLine;
    /** Null without minerals, as `fleeMineral` is. */
    public final Pixel mineralLineCenter;
    /** Where to send workers that are attacked. */
    public final Neutral fleeMineral;
    private final List<Defenses> defenses;
    List<Start.Slots> slots;

    Base(int id, Value entry, Value starts, Value spots, BWMap map) {
        this.id = id;
        location = entry.at("tile").tile();
        center = entry.at("px").pixel();
        area = entry.at("area").inOrNull(map.areas);
        starting = entry.at("start").isTrue();
        natural = !starts.find("natural", base -> !base.isNull() && base.integer() == id).isNull();
        island = entry.at("island").isTrue();
        minerals = entry.at("minerals").neutrals(map);
        geysers = entry.at("geysers").neutrals(map);
        blockingNeutrals = entry.at("blocked_by").neutrals(map);
        chokePoints = spots.optionalAt("chokes").allIn(map.chokePoints);
        mineralLine = spots.optionalAt("mineral_line_tiles").each(Value::tile);
        mineralLineCenter = spots.optionalAt("mineral_line_px").orNull(Value::pixel);
        Pixel flee = spots.optionalAt("flee_px").orNull(Value::pixel);
        fleeMineral = Lists.first(minerals, mineral -> mineral.position.equals(flee));
        Value byRace = spots.optionalAt("defenses");
        defenses = Faction.each(race -> new Defenses(byRace.find("race", name -> name.race() == race)));
        slots = Start.Slots.byRace(spots);
    }

    public Defenses defenses(Faction race) {
        return defenses.get(Faction.indexOf(race));
    }

    public Start.Slots slots(Faction race) {
        return slots.get(Faction.indexOf(race));
    }
}
