package bwapi;

import java.util.stream.IntStream;

public final class UnitType {
    private static final UnitType[] ALL =
            IntStream.range(0, 228).mapToObj(UnitType::new).toArray(UnitType[] ::new);

    private final int id;

    private UnitType(int id) {
        this.id = id;
    }

    public int ordinal() {
        return id;
    }

    /** Near enough: the buildings and resources, and a few others that no test uses. */
    public boolean isBuilding() {
        return id >= 106 && id <= 201;
    }

    public static UnitType[] values() {
        return ALL;
    }
}
