package mapkit;

import java.util.List;

/** A connection between two nodes, which is open once all of `neutrals` have gone. */
final class Link {
    final int one;
    final int other;
    final int length;
    /** In order from `one` to `other`. */
    final List<ChokePoint> chokes;
    final List<Neutral> neutrals;

    Link(int one, int other, int length, List<ChokePoint> chokes, List<Neutral> neutrals) {
        this.one = one;
        this.other = other;
        this.length = length;
        this.chokes = chokes;
        this.neutrals = neutrals;
    }

    boolean isOpen() {
        return neutrals.stream().allMatch(Neutral::destroyed);
    }

    int beyond(int end) {
        return end == one ? other : one;
    }
}
