package mapkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A planned wall, or the lack of one: see {@link Plan#holds}. */
public final class Wall extends Plan {
    /** "main", "front", "base" or "choke". */
    public final String at;
    /** The middle of the buildings and plugs that close the way. */
    public final Pixel center;
    /** Those that it protects. */
    public final List<Base> bases;
    /** Those that it closes, and those that it leaves open. Both are empty if planned with `cleared`. */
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
        // A wall planned with `cleared` assumes more neutrals gone than the starts do. Its choke ids are
        // those of the cleared map, and would name the wrong chokes here.
        boolean sameChokes = assumedGone.size() == firstStart.optionalAt("assumed_gone").neutrals(map).size();
        chokePoints = sameChokes ? entry.at("chokes").allIn(map.chokePoints) : Collections.emptyList();
        openChokePoints =
                sameChokes ? entry.optionalAt("open_chokes").allIn(map.chokePoints) : Collections.emptyList();
        List<Base> held = new ArrayList<>();
        for (Tile depot : entry.at("protects_tiles").each(Value::tile)) {
            held.addAll(Lists.those(map.bases, base -> base.location.equals(depot)));
        }
        bases = Collections.unmodifiableList(held);
        center = findCenter();
        upgradeSteps = BuildStep.readAll(entry.optionalAt("upgrade"));
        upgradePlugs = entry.optionalAt("upgrade").optionalAt("plugs").each(Plug::new);
        inside = entry.optionalAt("inside_tiles").each(Wall::run);
    }

    private Pixel findCenter() {
        List<Pixel> parts = new ArrayList<>();
        Lists.those(steps, step -> step.role.equals("wall")).forEach(step -> parts.add(step.center()));
        plugs.forEach(plug -> parts.add(plug.position));
        return new Pixel((int) parts.stream().mapToInt(part -> part.x).average().orElse(0),
                (int) parts.stream().mapToInt(part -> part.y).average().orElse(0));
    }

    private static int[] run(Value entry) {
        return new int[] {entry.at(0).integer(), entry.at(1).integer(), entry.at(2).integer()};
    }

    public boolean isInside(Tile tile) {
        return Lists.any(inside, run -> tile.y == run[1] && tile.x >= run[0] && tile.x < run[0] + run[2]);
    }
}
