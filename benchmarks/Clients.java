import java.lang.management.ManagementFactory;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mapkit.*;

/** Prints the CPU seconds of the slowest of the calls that `slowestCall` in clients.cpp makes, once warm. */
public final class Clients {
    public static void main(String[] arguments) {
        long[] least = null;
        for (int attempt = -5; attempt < 5; attempt++) {
            List<Runnable> calls = calls(Loaded.load(Paths.get(arguments[0]), arguments[1]).map);
            if (attempt <= 0) {
                least = new long[calls.size()];
                Arrays.fill(least, Long.MAX_VALUE);
            }
            for (int call = 0; call < calls.size(); call++) {
                long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                calls.get(call).run();
                least[call] = Math.min(
                        least[call], ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
            }
        }
        System.out.println(Arrays.stream(least).max().getAsLong() / 1e9);
    }

    private static List<Runnable> calls(BWMap map) {
        List<Runnable> calls = new ArrayList<>();
        Pixel home = map.starts.get(0).main.center;
        for (Base base : map.bases) {
            calls.add(() -> map.getPath(base.center, home, 37, Buildings.Avoid));
            calls.add(() -> map.getPath(base.center, home, 66, Buildings.Avoid));
        }
        for (Base base : map.bases) {
            if (base.island) {
                calls.add(() -> map.getGroundDistance(base.center, home, 39));
            }
        }
        calls.add(() -> map.getPath(map.starts.get(map.starts.size() - 1).main.center, home, 0));
        for (Wall wall : map.walls) {
            UnitState worker = new UnitState(9000, new int[] {41, 7, 64}[wall.race.ordinal()], home);
            if (wall.holds()) {
                calls.add(()
                                  -> new WallBuilder(map, wall).update(
                                          new PlayerState(0, 50, 0, Arrays.asList(worker))));
            }
        }
        map.neutrals.forEach(neutral -> calls.add(() -> map.onNeutralDestroyed(neutral)));
        return calls;
    }
}
