package mapkit;

/** Pixels, with both ends included. */
final class Box {
    final int left;
    final int top;
    final int right;
    final int bottom;

    Box(int left, int top, int right, int bottom) {
        this.left = left;
        this.top = top;
        this.right = right;
        this.bottom = bottom;
    }

    static Box ofTiles(Tile tile, int width, int height) {
        return new Box(32 * tile.x, 32 * tile.y, 32 * (tile.x + width) - 1, 32 * (tile.y + height) - 1);
    }

    Box grown(int pixels) {
        return new Box(left - pixels, top - pixels, right + pixels, bottom + pixels);
    }

    boolean overlaps(Box other) {
        return left <= other.right && other.left <= right && top <= other.bottom && other.top <= bottom;
    }

    boolean isSameAs(Box other) {
        return left == other.left && top == other.top && right == other.right && bottom == other.bottom;
    }
}
