package mapkit;

import java.util.Collections;
import java.util.List;

/** A planned wall, or the lack of one: see {@link Plan#holds}. */
public final class Wall extends Plan {
    /** "main", "front" or "choke". */
    public final String at;
    /** Empty if the wall was planned with `cleared`, as `openChokePoints` is. */
    public final List<ChokePoint> chokePoints;
    public final List<ChokePoint> openChokePoints;
    /** Later buildings that replace a plug, if any do, and the plugs that remain then. */
    public final List<BuildStep> upgradeSteps;
    public final List<Plug> upgradePlugs;
    /** Rows of tiles, as x, y and length. */
    private final List<int[]> inside;

    Wall(Value entry, Value firstStart, BWMap map) {
        super(entry, "status", map);
        at = entry.at("at").text();
        // A wall that was planned on the cleared map has the ids of that map's chokes.
        boolean sameChokes = assumedGone.size() == firstStart.optionalAt("assumed_gone").neutrals(map).size();
        chokePoints = sameChokes ? entry.at("chokes").allIn(map.chokePoints) : Collections.emptyList();
        openChokePoints =
                sameChokes ? entry.optionalAt("open_chokes").allIn(map.chokePoints) : Collections.emptyList();
        upgradeSteps = BuildStep.readAll(entry.optionalAt("upgrade"));
        upgradePlugs = entry.optionalAt("upgrade").optionalAt("plugs").each(Plug::new);
        inside =
                entry.optionalAt("inside_tiles")
                        .each(run
                                -> new int[] {run.at(0).integer(), run.at(1).integer(), run.at(2).integer()});
    }

    public boolean isInside(Tile tile) {
        return inside.stream().anyMatch(
                run -> tile.y == run[1] && tile.x >= run[0] && tile.x < run[0] + run[2]);
    }
}
