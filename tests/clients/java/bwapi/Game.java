package bwapi;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * This package stands in for the few parts of JBWAPI that the adapter uses. Gson fills a Game from a
 * snapshot.
 */
public final class Game {
    private String name;
    private String hash;
    private List<int[]> start_tiles;
    private List<Unit> neutrals;
    private String[] walkable;
    private String[] buildable;
    private String[] height;
    /** The game after its start. It stands in for the bot's Player too. */
    public int frame;
    public int ore;
    public int vespene;
    public List<Unit> seen;
    public int[][] creep = {};
    public int[][] visible;

    public String mapName() {
        return name + "\u00c5";
    }

    public String mapHash() {
        return hash;
    }

    public int mapWidth() {
        return height[0].length();
    }

    public int mapHeight() {
        return height.length;
    }

    public List<TilePosition> getStartLocations() {
        return start_tiles.stream()
                .map(tile -> new TilePosition(tile[0], tile[1]))
                .collect(Collectors.toList());
    }

    public List<Unit> getStaticNeutralUnits() {
        for (int id = 0; id < neutrals.size(); id++) {
            neutrals.get(id).id = id;
        }
        return neutrals;
    }

    public Unit getUnit(int id) {
        return seen == null ? neutrals.get(id)
                            : seen.stream().filter(unit -> unit.id == id).findAny().orElse(null);
    }

    public Game self() {
        return this;
    }

    public int getFrameCount() {
        return frame;
    }

    public int minerals() {
        return ore;
    }

    public int gas() {
        return vespene;
    }

    public boolean hasCreep(int x, int y) {
        return Arrays.stream(creep).anyMatch(tile -> tile[0] == x && tile[1] == y);
    }

    public boolean isVisible(int x, int y) {
        return Arrays.stream(visible).anyMatch(tile -> tile[0] == x && tile[1] == y);
    }

    public List<Unit> getAllUnits() {
        return seen;
    }

    public List<Unit> getUnits() {
        return seen.stream().filter(unit -> unit.getPlayer() == this).collect(Collectors.toList());
    }

    public boolean isWalkable(int x, int y) {
        return walkable[y].charAt(x) == '1';
    }

    public boolean isBuildable(int x, int y) {
        return buildable[y].charAt(x) == '1';
    }

    public int getGroundHeight(int x, int y) {
        return height[y].charAt(x) - '0';
    }
}
