package mapkit;

import com.google.gson.GsonBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The bases and starts of a map that is not in the folder, from what the game shows, in the form of a map's
 * file. This is a short form of the rules in mapkit/analysis/bases, which gives the reason for each figure.
 */
final class BaseFinder {
    private static final int MINING_RANGE = 256;
    private static final int UNMINED = 384;
    private static final int LINE_GAP = 112;
    private static final int LEAST_WORTH = 1500;
    private static final int TOKEN_AMOUNT = 8;
    private static final Kind DEPOT = Kind.of(Kind.COMMAND_CENTER);

    private static final class Site {
        int id;
        Tile tile;
        boolean isStart;
        List<Neutral> minerals;
        List<Neutral> geysers;
        /** From a start, to each site. */
        double[] walks;
    }

    private final Snapshot game;
    /** The map with only its neutrals. */
    private final BWMap bare;
    private final Map<String, Object> document;
    private final List<Neutral> unclaimed;
    private final List<Neutral> inLines = new ArrayList<>();
    private final List<Site> sites = new ArrayList<>();

    static BWMap mapOf(Snapshot game) {
        BaseFinder finder = new BaseFinder(game);
        finder.findBases();
        finder.describeBases();
        return finder.read();
    }

    private BaseFinder(Snapshot game) {
        this.game = game;
        List<Snapshot.Unit> units = Lists.those(game.neutrals, unit -> !Snapshot.IGNORED.contains(unit.type));
        // The game lists units in an order that changes from game to game.
        units.sort(Comparator.<Snapshot.Unit>comparingInt(unit -> unit.position.y)
                        .thenComparingInt(unit -> unit.position.x)
                        .thenComparingInt(unit -> unit.unitId));
        List<Object> neutrals = new ArrayList<>();
        for (Snapshot.Unit unit : units) {
            neutrals.add(entry("id", neutrals.size(), "type_id", unit.type, "px", pair(unit.position), "tile",
                    pair(Kind.of(unit.type).tileAt(unit.position)), "amount",
                    Math.max(Math.min(unit.amount, 1 << 24), 0)));
        }
        List<Object> none = Collections.emptyList();
        document = entry("map",
                entry("name", Snapshot.asAscii(game.name), "size_tiles", new int[] {game.width, game.height}),
                "parts", new String[] {"bases"}, "neutrals", neutrals, "areas", none, "chokes", none, "bases",
                none, "starts", none);
        bare = read();
        unclaimed = Lists.those(
                bare.neutrals, n -> isMineral(n) ? n.initialAmount > TOKEN_AMOUNT : n.type == Kind.GEYSER);
        Lists.those(linesOf(unclaimed), line -> line.size() > 1 && worth(line) >= LEAST_WORTH)
                .forEach(inLines::addAll);
    }

    private BWMap read() {
        return new BWMap(new Value(new GsonBuilder().serializeNulls().create().toJsonTree(document)), game);
    }

    private static Map<String, Object> entry(Object... keysAndValues) {
        Map<String, Object> entry = new LinkedHashMap<>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            entry.put((String) keysAndValues[index], keysAndValues[index + 1]);
        }
        return entry;
    }

    private static int[] pair(Point point) {
        return new int[] {point.x, point.y};
    }

    private static Object ids(List<Neutral> neutrals) {
        return neutrals.stream().map(neutral -> entry("id", neutral.id)).toArray();
    }

    private static boolean isMineral(Neutral neutral) {
        return Kind.asReported(neutral.type) == Kind.MINERAL_FIELD;
    }

    private boolean isLoose(Neutral neutral) {
        return isMineral(neutral) && !inLines.contains(neutral);
    }

    private static int worth(List<Neutral> resources) {
        return resources.stream().mapToInt(resource -> Math.min(resource.initialAmount, LEAST_WORTH)).sum();
    }

    /** Chains of patches, the longest first. */
    private static List<List<Neutral>> linesOf(List<Neutral> resources) {
        List<List<Neutral>> lines = new ArrayList<>();
        List<Neutral> left = Lists.those(resources, BaseFinder::isMineral);
        while (!left.isEmpty()) {
            List<Neutral> line = new ArrayList<>(Arrays.asList(left.remove(0)));
            for (int next = 0; next < line.size(); next++) {
                Pixel end = line.get(next).position;
                line.addAll(Lists.those(left, patch -> patch.position.distanceTo(end) <= LINE_GAP));
                left.removeAll(line);
            }
            lines.add(line);
        }
        lines.sort(Comparator.comparingInt(line -> - line.size()));
        return lines;
    }

    private boolean isWalkable(int x, int y) {
        return x >= 0 && y >= 0 && x < 32 * game.width && y < 32 * game.height && game.walkable[y / 8][x / 8];
    }

    private static int clamp(int value, int least, int most) {
        return Math.max(least, Math.min(value, most));
    }

    /** From the depot's box to the resource's, or UNMINED if that is too far or leads across a cliff. */
    private double trip(Tile tile, Neutral resource) {
        Box depot = DEPOT.boxAt(DEPOT.centerAt(tile));
        Box box = resource.box();
        double across = Math.max(Math.max(box.left - depot.right, depot.left - box.right) - 1, 0);
        double down = Math.max(Math.max(box.top - depot.bottom, depot.top - box.bottom) - 1, 0);
        double gap = Math.sqrt(across * across + down * down);
        int x = clamp(resource.position.x, depot.left, depot.right);
        int y = clamp(resource.position.y, depot.top, depot.bottom);
        int dx = clamp(x, box.left, box.right) - x;
        int dy = clamp(y, box.top, box.bottom) - y;
        int cliffs = 0;
        for (int percent = 8; percent < 100 && gap <= MINING_RANGE; percent += 12) {
            cliffs += isWalkable(x + dx * percent / 100, y + dy * percent / 100) ? 0 : 1;
        }
        return gap > MINING_RANGE || cliffs > 2 ? UNMINED : gap;
    }

    private static boolean isInTheWay(Neutral neutral, Tile tile) {
        boolean isResource = isMineral(neutral) || neutral.type == Kind.GEYSER
                || Kind.of(neutral.type).has(Kind.Trait.GasBuilding);
        return (neutral.blocks || isResource)
                && neutral.box().overlaps(DEPOT.footprintAt(tile).grown(isResource ? 96 : 0));
    }

    private boolean isLegal(Tile tile, List<Neutral> lasting) {
        boolean legal = tile.x >= 0 && tile.y >= 0 && tile.x + 4 <= game.width && tile.y + 3 <= game.height;
        for (int cell = 0; cell < 12 && legal; cell++) {
            legal = game.buildable[tile.y + cell / 4][tile.x + cell % 4];
        }
        return legal && !Lists.any(lasting, neutral -> isInTheWay(neutral, tile))
                && !Lists.any(sites,
                        site -> DEPOT.footprintAt(site.tile).grown(128).overlaps(DEPOT.footprintAt(tile)));
    }

    /** The legal site with the shortest trips to these resources; of equals, the most central. Or null. */
    private Tile bestSite(List<Neutral> wanted) {
        Box bounds =
                wanted.stream()
                        .map(Neutral::box)
                        .reduce((a, b)
                                        -> new Box(Math.min(a.left, b.left), Math.min(a.top, b.top),
                                                Math.max(a.right, b.right), Math.max(a.bottom, b.bottom)))
                        .get();
        List<Neutral> lasting = Lists.those(bare.neutrals,
                n
                -> n.box().overlaps(bounds.grown(2 * MINING_RANGE))
                        && (n.type == Kind.GEYSER || inLines.contains(n)));
        List<Tile> tiles = new ArrayList<>();
        for (int y = bounds.top / 32 - 10; y <= bounds.bottom / 32 + 8; y++) {
            for (int x = bounds.left / 32 - 11; x <= bounds.right / 32 + 8; x++) {
                tiles.add(new Tile(x, y));
            }
        }
        Pixel middle = new Pixel((bounds.left + bounds.right + 1) / 2, (bounds.top + bounds.bottom + 1) / 2);
        return Lists.cheapest(Lists.those(tiles, tile -> isLegal(tile, lasting)), tile -> {
            double total = DEPOT.centerAt(tile).distanceTo(middle) / 10000;
            for (Neutral resource : wanted) {
                total += trip(tile, resource);
            }
            return total;
        });
    }

    /** What a depot here would mine. A loose patch that is poor or stands on the site is only a blocker. */
    private List<Neutral> minedFrom(Tile tile, boolean isStart) {
        return Lists.those(unclaimed,
                resource
                -> trip(tile, resource) < UNMINED
                        && !(isLoose(resource)
                                && (resource.initialAmount < 0.4 * LEAST_WORTH
                                        || !isStart && isInTheWay(resource, tile))));
    }

    private void claim(Tile tile, List<Neutral> mined, boolean isStart) {
        Site site = new Site();
        site.id = sites.size();
        site.tile = tile;
        site.isStart = isStart;
        site.minerals = Lists.those(mined, BaseFinder::isMineral);
        site.geysers = Lists.those(mined, resource -> !isMineral(resource));
        sites.add(site);
        unclaimed.removeAll(mined);
    }

    /** Makes a base of a mineral line or a geyser and what lies near it, if that is worth mining. */
    private void claimAround(List<Neutral> core) {
        // A short line may be half of one that is split in two.
        List<Neutral> wanted = Lists.those(unclaimed,
                resource
                -> core.contains(resource)
                        || (resource.type == Kind.GEYSER || core.size() < 5 && !isLoose(resource))
                                && Lists.any(core,
                                        own
                                        -> own.position.distanceTo(resource.position) <= 2 * MINING_RANGE));
        if (!Lists.any(wanted, core::contains)) {
            return;
        }
        // The first site shows which resources belong together, and the second is the best for those.
        Tile tile = null;
        for (int round = 0; round < 2; round++) {
            if (wanted.isEmpty() || (tile = bestSite(wanted)) == null) {
                return;
            }
            wanted = minedFrom(tile, false);
        }
        if ((wanted.size() >= 3 || Lists.any(wanted, n -> n.type == Kind.GEYSER))
                && worth(wanted) >= LEAST_WORTH) {
            claim(tile, wanted, false);
        }
    }

    private void findBases() {
        List<Tile> starts = new ArrayList<>(game.startLocations);
        starts.sort(Comparator.<Tile>comparingInt(tile -> tile.x).thenComparingInt(tile -> tile.y));
        // A start with nothing to mine is an observer's, unless no start has anything.
        boolean anyMines = Lists.any(starts, tile -> !minedFrom(tile, true).isEmpty());
        for (Tile tile : starts) {
            List<Neutral> mined = minedFrom(tile, true);
            mined.removeIf(
                    resource -> Lists.any(starts, other -> trip(other, resource) < trip(tile, resource)));
            if (!mined.isEmpty() || !anyMines) {
                claim(tile, mined, true);
            }
        }
        Lists.those(linesOf(unclaimed), line -> !isLoose(line.get(0))).forEach(this::claimAround);
        Lists.those(bare.neutrals, n -> n.type == Kind.GEYSER)
                .forEach(geyser -> claimAround(Arrays.asList(geyser)));
    }

    /** The shortest walk to a site from any start but `home`. */
    private double fromOthers(Site home, Site site) {
        return sites.stream()
                .filter(other -> other.isStart && other != home)
                .mapToDouble(other -> other.walks[site.id])
                .reduce(Routes.NO_WAY, Math::min);
    }

    private double costAsNatural(Site home, Site site) {
        double walk = home.walks[site.id];
        if (site.isStart || site.minerals.isEmpty() || walk >= fromOthers(home, site)) {
            return Lists.NEVER;
        }
        // No enemy gets to a base behind the main much sooner than to the main itself.
        boolean isBehindMain = fromOthers(home, home) < Routes.NO_WAY
                && !Lists.any(
                        sites, from -> from.isStart && from.walks[site.id] < from.walks[home.id] - walk / 4);
        double size = 2 * site.minerals.size() >= home.minerals.size() ? 1 : 2.5;
        return walk * size
                * (site.geysers.isEmpty() ? (isBehindMain ? 2.56 : 1.6) : (isBehindMain ? 0.55 : 1));
    }

    private void describeBases() {
        List<Site> homes = Lists.those(sites, site -> site.isStart);
        for (Site home : homes) {
            home.walks =
                    sites.stream()
                            .mapToDouble(site
                                    -> bare.remoteness(DEPOT.centerAt(site.tile), DEPOT.centerAt(home.tile)))
                            .toArray();
        }
        document.put("bases",
                sites.stream()
                        .map(site
                                -> entry("tile", pair(site.tile), "px", pair(DEPOT.centerAt(site.tile)),
                                        "area", null, "start", site.isStart, "island",
                                        homes.size() > (site.isStart ? 1 : 0)
                                                && fromOthers(site, site) >= Routes.NO_WAY,
                                        "minerals", ids(site.minerals), "geysers", ids(site.geysers),
                                        "blocked_by",
                                        ids(Lists.those(bare.neutrals,
                                                n -> !site.isStart && isInTheWay(n, site.tile)))))
                        .toArray());
        document.put("starts",
                homes.stream()
                        .map(home -> {
                            Site natural = Lists.cheapest(sites, site -> costAsNatural(home, site));
                            List<Integer> others =
                                    sites.stream()
                                            .map(site -> site.id)
                                            .filter(id -> id != home.id)
                                            .sorted(Comparator.comparingDouble(id -> home.walks[id]))
                                            .collect(Collectors.toList());
                            return entry("tile", pair(home.tile), "base", home.id, "natural",
                                    natural == null ? null : natural.id, "front", null, "main_chokes", null,
                                    "front_chokes", null, "expansions", others);
                        })
                        .toArray());
    }
}
