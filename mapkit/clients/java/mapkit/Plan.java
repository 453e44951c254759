package mapkit;

import java.util.Arrays;
import java.util.List;

/** What walls and layouts share. */
public abstract class Plan {
    /** Only Sealed, and Plugged with its plugs standing, keep anything out. Partial leaves an exit open. */
    public enum Status { None, Partial, Plugged, Sealed }

    /** A unit that must hold position in a wall, within `slack` pixels in x and y. */
    public static final class Plug {
        public final int type;
        public final Pixel position;
        public final int slack;

        Plug(Value entry) {
            type = entry.at("type_id").unitType();
            position = entry.at("px").pixel();
            slack = entry.optionalAt("slack_px").isNull() ? 0 : entry.at("slack_px").integer();
        }
    }

    /** From `analyze --config`, or empty. */
    public final String name;
    public final Tile start;
    public final Faction race;
    public final Status status;
    public final int against;
    public final List<BuildStep> steps;
    public final List<Plug> plugs;
    /** Waypoints through the wall, from inside. */
    public final List<Pixel> wayOut;
    /** The wall may open when one of these goes. */
    public final List<Neutral> reliesOn;
    /** The plan is for a map without these: remove them first. */
    public final List<Neutral> assumedGone;
    /** Their codes. */
    public final List<String> caveats;

    Plan(Value entry, String statusKey, BWMap map) {
        name = entry.optionalAt("name").isNull() ? "" : entry.at("name").text();
        start = entry.at("start_tile").tile();
        race = entry.at("race").race();
        // A status that a later version adds counts as None.
        int known = Arrays.asList("none", "partial", "plugged", "sealed").indexOf(entry.at(statusKey).text());
        status = known < 0 ? Status.None : Status.values()[known];
        against = entry.at("against_id").unitType();
        steps = BuildStep.readAll(entry);
        plugs = entry.at("plugs").each(Plug::new);
        wayOut = entry.optionalAt("way_out_px").each(Value::pixel);
        reliesOn = entry.at("relies_on").neutrals(map);
        assumedGone = entry.optionalAt("assumed_gone").neutrals(map);
        caveats = entry.at("caveats").each(caveat -> caveat.at("code").text());
    }

    public boolean holds() {
        return status == Status.Sealed || status == Status.Plugged;
    }
}
