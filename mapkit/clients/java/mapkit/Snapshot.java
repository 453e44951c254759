package mapkit;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** What a bot sees of the map at frame 0. */
public final class Snapshot {
    /** A static neutral unit, with its initial type, position and resources. */
    public static final class Unit {
        final int unitId;
        final int type;
        final Pixel position;
        final int amount;

        public Unit(int unitId, int type, Pixel position, int amount) {
            this.unitId = unitId;
            this.type = type;
            this.position = position;
            this.amount = amount;
        }
    }

    private static final int START_LOCATION = 214;
    /** The critters, the map revealer and the start marker, which are no part of a fingerprint. */
    static final List<Integer> IGNORED = Arrays.asList(89, 90, 93, 94, 95, 96, 101, START_LOCATION);

    public final String name;
    public final String hash;
    /** In tiles. */
    public final int width;
    public final int height;
    public final List<Tile> startLocations = new ArrayList<>();
    public final List<Unit> neutrals = new ArrayList<>();
    /** Indexed [y][x], by walk tile here and by tile in the next two. */
    public final boolean[][] walkable;
    public final boolean[][] buildable;
    public final int[][] groundHeight;

    /** The lists start empty and the grids blank, for the caller to fill. */
    public Snapshot(String name, String hash, int width, int height) {
        this.name = name;
        this.hash = hash;
        this.width = width;
        this.height = height;
        walkable = new boolean[4 * height][4 * width];
        buildable = new boolean[height][width];
        groundHeight = new int[height][width];
    }

    /** The same for every copy of a map with the same terrain and resources. */
    public String fingerprint() {
        return String.format("%08x%08x", terrainDigest(), objectsDigest());
    }

    /**
     * Writes FINGERPRINT.snapshot.json, which `mapkit analyze` takes for a map. Returns its path, or null on
     * failure.
     */
    public Path write(Path folder) {
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("snapshot", 1);
        document.put("name", asAscii(name));
        document.put("hash", asAscii(hash));
        document.put("size_tiles", new int[] {width, height});
        document.put(
                "start_tiles", startLocations.stream().map(tile -> new int[] {tile.x, tile.y}).toArray());
        document.put("neutrals", neutrals.stream().map(Snapshot::asJson).toArray());
        document.put("walkable", digitRows(4, (x, y) -> walkable[y][x] ? 1 : 0));
        document.put("buildable", digitRows(1, (x, y) -> buildable[y][x] ? 1 : 0));
        document.put("height", digitRows(1, (x, y) -> groundHeight[y][x]));
        // A bot may be killed at any moment, so the file gets its name only once it is whole.
        Path path = folder.resolve(fingerprint() + ".snapshot.json");
        Path draft = folder.resolve(path.getFileName() + ".tmp");
        try {
            Files.createDirectories(folder);
            Files.write(draft, (new Gson().toJson(document) + "\n").getBytes(StandardCharsets.UTF_8));
            return Files.move(draft, path, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException failure) {
            draft.toFile().delete();
            return null;
        }
    }

    /** Pairs each of the game's units with a neutral. In a stack, equal amounts are paired first. */
    void findUnits(BWMap map) {
        List<Unit> left = new ArrayList<>(neutrals);
        for (boolean anyAmount : new boolean[] {false, true}) {
            for (Neutral neutral : map.neutrals) {
                Unit unit = Lists.first(left,
                        one
                        -> one.position.equals(neutral.position)
                                && Kind.asReported(one.type) == Kind.asReported(neutral.type)
                                && (anyAmount || one.amount == neutral.initialAmount));
                if (unit != null && neutral.unitId < 0) {
                    neutral.unitId = unit.unitId;
                    left.remove(unit);
                }
            }
        }
    }

    private long terrainDigest() {
        CRC32 crc = new CRC32();
        add16(crc, width, height);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int walk = 0;
                for (int bit = 0; bit < 16; bit++) {
                    walk |= walkable[4 * y + bit / 4][4 * x + bit % 4] ? 1 << bit : 0;
                }
                add16(crc, walk);
                crc.update(groundHeight[y][x] + (buildable[y][x] && walk == 0xFFFF ? 8 : 0));
            }
        }
        return crc.getValue();
    }

    private long objectsDigest() {
        // A record is a type, x, y and an amount.
        List<int[]> starts =
                startLocations.stream()
                        .distinct()
                        .map(tile -> new int[] {START_LOCATION, 32 * tile.x + 64, 32 * tile.y + 48, 0})
                        .collect(Collectors.toList());
        List<int[]> records = new ArrayList<>();
        for (Unit unit : neutrals) {
            int type = Kind.asReported(unit.type);
            int[] record = {
                    type, unit.position.x, unit.position.y, isResource(type) ? unit.amount & 0xFFFF : 0};
            // The game destroys what stands on a start that is played, so that must not count. `dx` and
            // `dy` are half the neutral's size, taken to be the largest if it is no resource.
            int dx = type == Kind.MINERAL_FIELD ? 32 : type == Kind.GEYSER ? 64 : 112;
            int dy = type == Kind.MINERAL_FIELD ? 16 : type == Kind.GEYSER ? 32 : 64;
            if (!IGNORED.contains(type)
                    && starts.stream().noneMatch(start -> within(record, start, 63 + dx, 47 + dy))) {
                records.add(record);
            }
        }
        // A start with no resource within ten tiles is an observer's, and does not count.
        starts.removeIf(start
                -> records.stream().noneMatch(one -> isResource(one[0]) && within(one, start, 320, 320)));
        records.addAll(starts);
        records.sort(Comparator.<int[]>comparingInt(one -> one[0])
                        .thenComparingInt(one -> one[1])
                        .thenComparingInt(one -> one[2])
                        .thenComparingInt(one -> one[3]));
        CRC32 crc = new CRC32();
        records.forEach(one -> add16(crc, one));
        return crc.getValue();
    }

    private static void add16(CRC32 crc, int... values) {
        for (int value : values) {
            crc.update(value);
            crc.update(value >> 8);
        }
    }

    private static boolean within(int[] one, int[] other, int dx, int dy) {
        return Math.abs(one[1] - other[1]) <= dx && Math.abs(one[2] - other[2]) <= dy;
    }

    private static boolean isResource(int type) {
        return type == Kind.MINERAL_FIELD || type == Kind.GEYSER;
    }

    /** The game's text may be in any encoding, so only its ASCII can be trusted. */
    static String asAscii(String text) {
        return text == null ? "" : text.replaceAll("[^\\x00-\\x7e]", "?");
    }

    private static Map<String, Object> asJson(Unit unit) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("type_id", unit.type);
        entry.put("px", new int[] {unit.position.x, unit.position.y});
        entry.put("amount", unit.amount);
        return entry;
    }

    private List<String> digitRows(int cellsPerTile, IntBinaryOperator digitAt) {
        List<String> rows = new ArrayList<>();
        for (int y = 0; y < cellsPerTile * height; y++) {
            StringBuilder row = new StringBuilder();
            for (int x = 0; x < cellsPerTile * width; x++) {
                row.append(digitAt.applyAsInt(x, y));
            }
            rows.add(row.toString());
        }
        return rows;
    }
}
