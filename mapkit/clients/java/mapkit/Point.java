package mapkit;

/** The coordinates of a {@link Pixel}, a {@link WalkTile} or a {@link Tile}. */
public abstract class Point {
    public final int x;
    public final int y;

    Point(int x, int y) {
        this.x = x;
        this.y = y;
    }

    @Override
    public boolean equals(Object other) {
        return other != null && other.getClass() == getClass() && ((Point) other).x == x
                && ((Point) other).y == y;
    }

    @Override
    public int hashCode() {
        return 65599 * x + y;
    }

    @Override
    public String toString() {
        return x + "," + y;
    }
}
