package mapkit;

/** BWAPI's Position. */
public final class Pixel extends Point {
    public Pixel(int x, int y) {
        super(x, y);
    }

    double distanceTo(Pixel other) {
        double dx = x - other.x;
        double dy = y - other.y;
        return Math.sqrt(dx * dx + dy * dy);
    }

    Tile tile() {
        return new Tile(x >> 5, y >> 5);
    }
}
