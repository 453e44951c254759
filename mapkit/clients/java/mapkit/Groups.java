package mapkit;

import java.util.HashMap;
import java.util.Map;

/** Which nodes the open links connect. */
final class Groups {
    private final Map<Integer, Integer> parents = new HashMap<>();

    void join(int one, int other) {
        if (!together(one, other)) {
            parents.put(root(one), root(other));
        }
    }

    boolean together(int one, int other) {
        return root(one) == root(other);
    }

    private int root(int node) {
        int root = node;
        while (parents.containsKey(root)) {
            root = parents.get(root);
        }
        return root;
    }
}
