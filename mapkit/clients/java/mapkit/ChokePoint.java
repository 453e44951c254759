package mapkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A straight cut across a passage between two areas. */
public final class ChokePoint {
    /** Each of these passes wherever the next one does. */
    public enum UnitSize { None, Zergling, Worker, Dragoon, Ultralisk }

    /** Units of `type` that hold these positions keep `against` out. */
    public static final class Block {
        public final int type;
        public final int against;
        public final List<Pixel> positions;

        Block(Value entry) {
            type = entry.at("type_id").unitType();
            against = entry.at("against_id").unitType();
            positions = entry.at("px").each(Value::pixel);
        }
    }

    private static final int ULTRALISK = 39;
    private static final int DRAGOON = 66;
    /** SCV, defiler, dark templar and high templar. */
    private static final List<Integer> AT_LEAST_WORKERS = Arrays.asList(7, 46, 61, 67);

    public final int id;
    public final Pixel center;
    public final List<Pixel> ends;
    public final int width;
    public final List<Area> areas;
    /** Null unless this is a ramp. */
    public final Area highArea;
    public final List<Neutral> blockingNeutrals;
    /** From one end to the other. */
    public final List<WalkTile> geometry;
    /** Only narrow choke points have a length, mouths (in the order of `areas`) and blocks. */
    public final int length;
    public final List<Pixel> mouths;
    public final List<Block> blocks;

    /** A graph for each size from Zergling to Ultralisk, in which nodes 0 and 1 are the two sides. */
    private final List<List<Link>> waysThrough = new ArrayList<>();
    private UnitSize passes;
    private boolean mineralWalk;

    ChokePoint(int id, Value entry, Value tables, Value spots, BWMap map) {
        this.id = id;
        center = entry.at("px").pixel();
        ends = entry.at("ends_px").each(Value::pixel);
        width = entry.at("width_px").integer();
        areas = entry.at("areas").allIn(map.areas);
        Value.require(ends.size() == 2 && areas.size() == 2, "a choke lacks a side");
        highArea = entry.at("ramp").optionalAt("high_area").inOrNull(map.areas);
        blockingNeutrals = entry.at("blocked_by").neutrals(map);
        geometry = tables.optionalAt("walk_tiles")
                           .each(xy -> new WalkTile(xy.at(0).integer(), xy.at(1).integer()));
        length = spots.isNull() ? 0 : spots.at("length_px").integer();
        mouths = spots.optionalAt("mouths_px").each(Value::pixel);
        blocks = spots.optionalAt("blocks").each(Block::new);
        for (int size = 0; size < 4; size++) {
            waysThrough.add(tables.isNull() ? knownWay(entry, size, map)
                                            : links(tables.at("ways_through").at(size), map));
        }
    }

    /** The largest that gets through now. */
    public UnitSize passes() {
        return passes;
    }

    /** Whether not even a zergling gets through now. */
    public boolean blocked() {
        return passes == UnitSize.None;
    }

    /** Whether a worker gets through now only by a mineral walk. */
    public boolean mineralWalk() {
        return mineralWalk;
    }

    void refresh(List<MineralWalk> walks) {
        int sizes = 0;
        while (sizes < waysThrough.size() && isOpen(waysThrough.get(sizes))) {
            sizes++;
        }
        passes = UnitSize.values()[sizes];
        mineralWalk = sizes < UnitSize.Worker.ordinal() && Lists.any(walks, walk -> walk.leadsThrough(this));
    }

    private static boolean isOpen(List<Link> links) {
        Groups sides = new Groups();
        links.stream().filter(Link::isOpen).forEach(link -> sides.join(link.one, link.other));
        return sides.together(0, 1);
    }

    private static List<Link> links(Value packed, BWMap map) {
        List<Link> links = new ArrayList<>();
        for (Packed numbers = new Packed(packed); !numbers.atEnd();) {
            links.add(new Link(numbers.below(1 << 16), numbers.below(1 << 16), 0, Collections.emptyList(),
                    numbers.counted(map.neutrals)));
        }
        return links;
    }

    /** Without the runtime part, only one way of opening the choke point is known. */
    private static List<Link> knownWay(Value entry, int size, BWMap map) {
        if (size >= sizesWithin(entry.at("largest_unit_cleared_id"))) {
            return Collections.emptyList();
        }
        boolean open = size < sizesWithin(entry.at("largest_unit_id"));
        List<Neutral> inTheWay = open ? Collections.emptyList() : entry.at("to_clear").neutrals(map);
        return Collections.singletonList(new Link(0, 1, 0, Collections.emptyList(), inTheWay));
    }

    /** How many of zergling, worker, dragoon and ultralisk go where this largest unit does. */
    private static int sizesWithin(Value largest) {
        if (largest.isNull()) {
            return 0;
        }
        int type = largest.unitType();
        return type == ULTRALISK ? 4 : type == DRAGOON ? 3 : AT_LEAST_WORKERS.contains(type) ? 2 : 1;
    }
}
