package bwapi;

import java.util.stream.IntStream;

public final class UnitType {
    public final int id;

    private UnitType(int id) {
        this.id = id;
    }

    public static UnitType[] values() {
        return IntStream.range(0, 228).mapToObj(UnitType::new).toArray(UnitType[] ::new);
    }
}
