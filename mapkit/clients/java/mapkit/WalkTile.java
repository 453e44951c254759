package mapkit;

/** BWAPI's WalkPosition, in units of 8 pixels. */
public final class WalkTile extends Point {
    public WalkTile(int x, int y) {
        super(x, y);
    }
}
