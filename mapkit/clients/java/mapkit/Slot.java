package mapkit;

import java.util.List;

/**
 * Room for a building. A pylon or creep colony at any one of `sources`, if there are any, makes it usable.
 */
public final class Slot {
    public enum Size {
        Large(4, 3),
        Medium(3, 2),
        Small(2, 2);

        final int width;
        final int height;

        Size(int width, int height) {
            this.width = width;
            this.height = height;
        }
    }

    public final Tile tile;
    public final Size size;
    public final boolean addon;
    public final List<Tile> sources;

    Slot(Value entry, Size size, List<Tile> allSources) {
        this.size = size;
        tile = entry.at("tile").tile();
        addon = entry.at("addon").isTrue();
        sources = entry.at("sources").allIn(allSources);
    }

    Tile addonTile() {
        return new Tile(tile.x + 4, tile.y + 1);
    }
}
