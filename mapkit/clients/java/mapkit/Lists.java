package mapkit;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Picking from a list. */
final class Lists {
    /** The cost of what {@link #cheapest} must leave out. */
    static final double NEVER = 1e18;

    private Lists() {}

    /** The first element that passes the test, or null. */
    static <T> T first(Collection<T> things, Predicate<T> test) {
        for (T thing : things) {
            if (test.test(thing)) {
                return thing;
            }
        }
        return null;
    }

    static <T> boolean any(Collection<T> things, Predicate<T> test) {
        return first(things, test) != null;
    }

    static <T> List<T> those(Collection<T> things, Predicate<T> test) {
        return things.stream().filter(test).collect(Collectors.toList());
    }

    /** The first element of the lowest cost, or null. */
    static <T> T cheapest(Collection<T> things, ToDoubleFunction<T> cost) {
        T best = null;
        double lowest = NEVER;
        for (T thing : things) {
            double own = cost.applyAsDouble(thing);
            if (own < lowest) {
                best = thing;
                lowest = own;
            }
        }
        return best;
    }
}
