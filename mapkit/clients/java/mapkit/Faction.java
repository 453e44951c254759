package mapkit;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A player's race, under a name that does not clash with JBWAPI's Race. */
public enum Faction {
    Zerg,
    Terran,
    Protoss;

    /** A list with a value for each race, and a last one for null, which stands for a race not yet known. */
    static <T> List<T> each(Function<Faction, T> valueFor) {
        return Stream.of(Zerg, Terran, Protoss, null).map(valueFor).collect(Collectors.toList());
    }

    static int indexOf(Faction race) {
        return race == null ? values().length : race.ordinal();
    }
}
