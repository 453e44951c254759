package mapkit;

import java.util.List;

/** A whole main in build order. */
public final class Layout extends Plan {
    /** For sieged tanks, reavers or lurkers. */
    public final List<Pixel> positions;

    Layout(Value entry, BWMap map) {
        super(entry, "wall_status", map);
        positions = entry.at("positions").each(spot -> spot.at("px").pixel());
    }
}
