package mapkit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * Routes for one size of unit. Each tile is split into pieces: the sets of pixels between which the unit can
 * walk without leaving the tile. Pieces are joined where they touch, so a route exists exactly when the unit
 * fits all the way. Tiles are split when a search first comes to them.
 */
final class TileGraph {
    /**
     * A walk along the grid is up to 8% longer than a straight one, so steps count as 4% less than they are.
     */
    private static final int STRAIGHT_STEP = 31;
    private static final int DIAGONAL_STEP = 43;
    /** No step adds more than twice its length to an estimate, so the estimates that wait are within this. */
    private static final int BUCKETS = 128;
    private static final int[] ACROSS = {0, 1, 0, -1};
    private static final int[] DOWN = {-1, 0, 1, 0};
    private static final int[] WHOLE_EDGES = {-1, -1, -1, -1};
    private static final int[] NO_PIXELS = new int[32];
    private static final Piece[] NO_PIECES = {};

    private static final class Piece {
        final int x;
        final int y;
        /** Its pixels on the tile's top, right, bottom and left side. */
        final int[] edges;
        /** What search number `search` has found: the walk to the goal, and the next piece on it. */
        int search;
        int walk;
        Piece onward;
        /** The piece that a diagonal step passes through. */
        Piece corner;
        boolean settled;

        Piece(int x, int y, int[] edges) {
            this.x = x;
            this.y = y;
            this.edges = edges;
        }
    }

    private static final class Spot {
        Piece piece;
        Pixel position;
        long rank = Long.MAX_VALUE;
    }

    private final Ground ground;
    private final Kind unit;
    private final boolean avoidsBuildings;
    private final int[] shadows;
    /** Each tile's pieces, or null until it is split. */
    private final Piece[][] tiles;
    /** The pieces waiting to be settled, in a ring of buckets by their estimated walk, from `lowest` up. */
    private final List<ArrayDeque<Piece>> frontier = new ArrayList<>();
    private int lowest;
    private int waiting;
    private int search;
    private Piece goal;
    private Piece aim;

    TileGraph(Ground ground, Kind unit, boolean avoidsBuildings) {
        this.ground = ground;
        this.unit = unit;
        this.avoidsBuildings = avoidsBuildings;
        shadows = Ground.shadowsOf(unit);
        tiles = new Piece[ground.width * ground.height][];
        while (frontier.size() < BUCKETS) {
            frontier.add(new ArrayDeque<>());
        }
    }

    /** Call this when a box is added to the ground or taken from it. */
    void forget(Box box, boolean isBuilding) {
        if (isBuilding && !avoidsBuildings) {
            return;
        }
        Box around = box.grown(Ground.REACH);
        for (int y = Math.max(around.top, 0) / 32; y <= around.bottom / 32 && y < ground.height; y++) {
            for (int x = Math.max(around.left, 0) / 32; x <= around.right / 32 && x < ground.width; x++) {
                tiles[y * ground.width + x] = null;
            }
        }
        goal = null;
    }

    /** The search runs from the goal and is kept, so further distances to the same goal cost little. */
    OptionalInt distance(Pixel from, Pixel to) {
        Spot start = nearest(from);
        Spot end = nearest(to);
        if (!search(start.piece, end.piece, true)) {
            return OptionalInt.empty();
        }
        int walk = start.piece.walk;
        int line = (int) Math.round(start.position.distanceTo(end.position));
        return OptionalInt.of(walk == unhindered(start.piece, end.piece) ? line : Math.max(walk, line));
    }

    /** A place to stand in each tile on the way, or none if there is no way. */
    List<Pixel> route(Pixel from, Pixel to) {
        Spot start = nearest(from);
        Spot end = nearest(to);
        List<Pixel> places = new ArrayList<>();
        if (!search(start.piece, end.piece, false)) {
            return places;
        }
        places.add(start.position);
        for (Piece piece = start.piece; piece != end.piece; piece = piece.onward) {
            if (piece.corner != null) {
                places.add(middleOf(piece.corner));
            }
            places.add(piece.onward == end.piece ? end.position : middleOf(piece.onward));
        }
        return places;
    }

    private static int unhindered(Piece one, Piece other) {
        int dx = Math.abs(one.x - other.x);
        int dy = Math.abs(one.y - other.y);
        return STRAIGHT_STEP * Math.max(dx, dy) + (DIAGONAL_STEP - STRAIGHT_STEP) * Math.min(dx, dy);
    }

    private Piece[] piecesOf(int x, int y) {
        if (x < 0 || y < 0 || x >= ground.width || y >= ground.height) {
            return NO_PIECES;
        }
        if (tiles[y * ground.width + x] == null) {
            tiles[y * ground.width + x] = split(x, y);
        }
        return tiles[y * ground.width + x];
    }

    private Piece[] split(int x, int y) {
        int[] free = ground.room(x, y, unit, shadows, avoidsBuildings);
        int inEveryRow = -1;
        for (int row : free) {
            inEveryRow &= row;
        }
        if (inEveryRow == -1) {
            return new Piece[] {new Piece(x, y, WHOLE_EDGES)};
        }
        List<Piece> pieces = new ArrayList<>();
        while (!Arrays.equals(free, NO_PIXELS)) {
            int[] pixels = Ground.takeConnected(free);
            int[] edges = {pixels[0], 0, pixels[31], 0};
            for (int row = 0; row < 32; row++) {
                edges[1] |= pixels[row] >>> 31 << row;
                edges[3] |= (pixels[row] & 1) << row;
            }
            pieces.add(new Piece(x, y, edges));
        }
        return pieces.toArray(NO_PIECES);
    }

    /**
     * Moves `best` to any pixel of a tile that is nearer to `to`. Of equals, the first in reading order
     * wins.
     */
    private void findNearer(int tileX, int tileY, Piece only, Pixel to, Spot best) {
        Piece[] pieces = piecesOf(tileX, tileY);
        int[] free = pieces.length == 0 ? null : ground.room(tileX, tileY, unit, shadows, avoidsBuildings);
        for (Piece piece : pieces) {
            int[] pixels = piece == pieces[pieces.length - 1] ? free : Ground.takeConnected(free);
            for (int row = 0; row < 32 && (only == null || piece == only); row++) {
                int column = Math.max(Math.min(to.x - 32 * tileX, 31), 0);
                for (int off = 1; pixels[row] != 0 && (pixels[row] & Ground.bitsBetween(column, column)) == 0;
                        off++) {
                    column += off % 2 == 1 ? -off : off;
                }
                int x = 32 * tileX + column;
                int y = 32 * tileY + row;
                long rank = (long) ((x - to.x) * (x - to.x) + (y - to.y) * (y - to.y)) << 26 | y << 13 | x;
                if (pixels[row] != 0 && rank < best.rank) {
                    best.piece = piece;
                    best.position = new Pixel(x, y);
                    best.rank = rank;
                }
            }
        }
    }

    /** The nearest place where the unit can stand, looked for in ever larger squares of tiles. */
    private Spot nearest(Pixel to) {
        Spot best = new Spot();
        Tile middle = to.tile();
        for (int ring = 0; ring < Math.max(ground.width, ground.height); ring++) {
            if (best.piece != null && best.position.distanceTo(to) <= 32 * Math.max(ring - 1, 0)) {
                break;
            }
            for (int y = middle.y - ring; y <= middle.y + ring; y++) {
                int step = Math.abs(y - middle.y) == ring ? 1 : 2 * ring;
                for (int x = middle.x - ring; x <= middle.x + ring; x += step) {
                    findNearer(x, y, null, to, best);
                }
            }
        }
        return best;
    }

    private Pixel middleOf(Piece piece) {
        Spot best = new Spot();
        findNearer(piece.x, piece.y, piece, new Tile(piece.x, piece.y).middle(), best);
        return best.position;
    }

    /**
     * Offers the pieces that touch `from` on one side. `from` is `here`, or the corner of a diagonal step.
     */
    private void offerBeside(Piece here, Piece from, int side) {
        if (from.edges[side] == 0) {
            return;
        }
        for (Piece other : piecesOf(from.x + ACROSS[side], from.y + DOWN[side])) {
            if ((from.edges[side] & other.edges[side ^ 2]) == 0) {
                continue;
            }
            if (from == here) {
                offerBeside(here, other, (side + 1) % 4);
                offerBeside(here, other, (side + 3) % 4);
                offer(other, here.walk + STRAIGHT_STEP, here, null);
            } else {
                offer(other, here.walk + DIAGONAL_STEP, here, from);
            }
        }
    }

    private void offer(Piece piece, int walk, Piece onward, Piece corner) {
        if (piece.search == search && piece.walk <= walk) {
            return;
        }
        piece.search = search;
        piece.walk = walk;
        piece.onward = onward;
        piece.corner = corner;
        piece.settled = false;
        frontier.get((walk + unhindered(piece, aim)) % BUCKETS).push(piece);
        waiting++;
    }

    /** A*, from the goal towards the start. False if there is no way. */
    private boolean search(Piece start, Piece end, boolean mayResume) {
        if (start == null || end == null) {
            return false;
        }
        if (end != goal || !mayResume) {
            frontier.forEach(ArrayDeque::clear);
            search++;
            goal = end;
            aim = start;
            lowest = unhindered(goal, aim);
            waiting = 0;
            offer(goal, 0, null, null);
        }
        while (start.search != search || !start.settled) {
            if (waiting == 0) {
                return false;
            }
            while (frontier.get(lowest % BUCKETS).isEmpty()) {
                lowest++;
            }
            Piece here = frontier.get(lowest % BUCKETS).pop();
            waiting--;
            for (int side = 0; side < 4 && !here.settled; side++) {
                offerBeside(here, here, side);
            }
            here.settled = true;
        }
        return true;
    }
}
