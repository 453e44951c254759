package mapkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Ground bounded by obstacles and choke points. */
public final class Area {
    public final int id;
    /** Its most open point. */
    public final Pixel top;
    public final int groundHeight;
    private final List<ChokePoint> ownChokePoints = new ArrayList<>();
    private final List<Base> ownBases = new ArrayList<>();
    public final List<ChokePoint> chokePoints = Collections.unmodifiableList(ownChokePoints);
    public final List<Base> bases = Collections.unmodifiableList(ownBases);

    Area(int id, Value entry) {
        this.id = id;
        top = entry.at("px").pixel();
        groundHeight = entry.at("height").integer();
    }

    /** Choke points and bases point back at their areas, so they are made first and added here. */
    void link(Value entry, BWMap map) {
        ownChokePoints.addAll(entry.at("chokes").allIn(map.chokePoints));
        ownBases.addAll(entry.at("bases").allIn(map.bases));
    }
}
