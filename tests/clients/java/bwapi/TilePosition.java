package bwapi;

public final class TilePosition {
    public final int x;
    public final int y;

    public TilePosition(int x, int y) {
        this.x = x;
        this.y = y;
    }
}
