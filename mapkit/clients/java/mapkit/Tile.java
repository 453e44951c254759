package mapkit;

/** BWAPI's TilePosition, in units of 32 pixels. */
public final class Tile extends Point {
    public Tile(int x, int y) {
        super(x, y);
    }

    Pixel middle() {
        return new Pixel(32 * x + 16, 32 * y + 16);
    }
}
