package mapkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A playable start. */
public final class Start {
    /** A hidden 4x3 site, and the site of a pylon that powers it. */
    public static final class ProxySite {
        public final Tile tile;
        public final Tile pylon;
        public final int groundDistance;

        ProxySite(Value entry) {
            tile = entry.at("tile").tile();
            pylon = entry.at("pylon_tile").tile();
            groundDistance = entry.at("ground_px").integer();
        }
    }

    public static final class OverlordSpot {
        public final Pixel position;
        /** "natural", "choke" or "main". */
        public final String watches;

        OverlordSpot(Value entry) {
            position = entry.at("px").pixel();
            watches = entry.at("watches").text();
        }
    }

    /**
     * The slots of one race at a base, each size best first, and the 2x2 sites of their pylons or colonies.
     */
    public static final class Slots {
        public final List<Slot> slots;
        public final List<Tile> sources;

        Slots(Value pool) {
            sources = pool.optionalAt("source_tiles").each(Value::tile);
            List<Slot> all = new ArrayList<>();
            for (Slot.Size size : Slot.Size.values()) {
                Value entries = pool.optionalAt(size.name().toLowerCase(Locale.ROOT));
                all.addAll(entries.each(entry -> new Slot(entry, size, sources)));
            }
            slots = Collections.unmodifiableList(all);
        }

        static List<Slots> byRace(Value spots) {
            return Faction.each(
                    race -> new Slots(spots.optionalAt("slots").find("race", name -> name.race() == race)));
        }
    }

    public final Tile location;
    public final Base main;
    /** The base taken second, or null. */
    public final Base natural;
    /** The outermost base behind the first outer wall, or null. */
    public final Base front;
    public final List<ChokePoint> mainChokes;
    public final List<ChokePoint> frontChokes;
    /** All that lie behind those choke points. */
    public final List<Area> mainAreas;
    public final List<Area> frontAreas;
    /** Nearest first. */
    public final List<Base> expansions;
    public final List<Tile> scoutOrder;
    /** Against the player who starts here, as `overlordSpots` are. */
    public final List<ProxySite> proxySites;
    public final List<OverlordSpot> overlordSpots;

    Start(Value entry, Value spots, BWMap map) {
        location = entry.at("tile").tile();
        main = entry.at("base").in(map.bases);
        natural = entry.at("natural").inOrNull(map.bases);
        front = entry.at("front").inOrNull(map.bases);
        mainChokes = entry.at("main_chokes").allIn(map.chokePoints);
        frontChokes = entry.at("front_chokes").allIn(map.chokePoints);
        mainAreas = entry.optionalAt("main_areas").allIn(map.areas);
        frontAreas = entry.optionalAt("front_areas").allIn(map.areas);
        expansions = entry.at("expansions").allIn(map.bases);
        scoutOrder = spots.optionalAt("scout_order").each(Value::tile);
        proxySites = spots.optionalAt("proxy_sites").each(ProxySite::new);
        overlordSpots = spots.optionalAt("overlord_spots").each(OverlordSpot::new);
        main.slots = Slots.byRace(spots);
    }

    public Slots slots(Faction race) {
        return main.slots(race);
    }
}
