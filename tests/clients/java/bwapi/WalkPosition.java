package bwapi;

public final class WalkPosition {
    public final int x;
    public final int y;

    public WalkPosition(int x, int y) {
        this.x = x;
        this.y = y;
    }

    public Position toPosition() {
        return new Position(8 * x, 8 * y);
    }
}
