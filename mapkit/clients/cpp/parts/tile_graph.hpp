// ---- Routes for one size of unit. ----

namespace detail {
// Each tile is split into pieces: the sets of pixels between which the unit can walk without leaving the
// tile. Pieces are joined where they touch, so a route exists exactly when the unit fits all the way. Tiles
// are split when a search first comes to them.
class TileGraph {
public:
    TileGraph(const Ground& ground, const Kind& unit, bool avoidsBuildings)
        : ground_(ground),
          unit_(unit),
          avoidsBuildings_(avoidsBuildings),
          stride_(ground.width() + 2),
          shadows_(Ground::shadowsOf(unit)),
          tiles_(static_cast<std::size_t>(stride_ * (ground.height() + 2))) {
        pieces_.reserve(tiles_.size());
        forget(Box::ofTiles({0, 0}, ground.width(), ground.height()), false);
    }

    // Call this when a box is added to the ground or taken from it.
    void forget(const Box& box, bool isBuilding) {
        if (isBuilding && !avoidsBuildings_) return;
        const Box around = box.grown(Ground::reach);
        for (int y = (std::max)(around.top, 0) / 32; y <= around.bottom / 32 && y < ground_.height(); ++y)
            for (int x = (std::max)(around.left, 0) / 32; x <= around.right / 32 && x < ground_.width(); ++x)
                item(tiles_, indexOf({x, y})).first = -1;
        goal_ = -1;
    }

    // The search runs from the goal and is kept, so further distances to the same goal cost little.
    std::optional<int> distance(Position from, Position to) {
        const Spot start = nearest(from), end = nearest(to);
        if (!search(start.piece, end.piece, true)) return std::nullopt;
        const int walk = item(pieces_, start.piece).walk;
        const int line = static_cast<int>(std::lround(straight(start.position, end.position)));
        return walk == unhindered(tileOf(start.position), tileOf(end.position)) ? line
                                                                                : (std::max)(walk, line);
    }

    // A place to stand in each tile on the way, or none if there is no way.
    std::vector<Position> route(Position from, Position to) {
        const Spot start = nearest(from), end = nearest(to);
        if (!search(start.piece, end.piece, false)) return {};
        std::vector<Position> places{start.position};
        for (int piece = start.piece; piece != end.piece;) {
            const Piece& here = item(pieces_, piece);
            if (here.corner >= 0) places.push_back(middleOfPiece(here.corner));
            piece = here.onward;
            places.push_back(piece == end.piece ? end.position : middleOfPiece(piece));
        }
        return places;
    }

private:
    // A walk along the grid is up to 8% longer than a straight one, so steps count as 4% less than they are.
    static constexpr int straightStep = 31, diagonalStep = 43;

    struct Piece {
        std::array<std::uint32_t, 4> edges{};  // its pixels on the tile's top, right, bottom and left side
        int tile = 0;
        // What search number `search` has found: the walk to the goal, and the next piece on it.
        // A diagonal step passes through `corner`.
        int search = 0, walk = 0, onward = -1, corner = -1;
        bool settled = false;
    };
    // A tile's pieces, from `first` up to `end`. `first` is -1 until it is split.
    struct Span {
        int first = 0, end = 0;
    };
    struct Spot {
        int piece = -1;
        Position position;
    };

    // The tiles have a border of empty ones, so that every tile on the map has four neighbours.
    int indexOf(TilePosition tile) const { return (tile.y + 1) * stride_ + tile.x + 1; }
    TilePosition tileAt(int index) const { return {index % stride_ - 1, index / stride_ - 1}; }
    Pixels room(int tile) const { return ground_.room(tileAt(tile), unit_, shadows_, avoidsBuildings_); }

    static int unhindered(TilePosition one, TilePosition other) {
        const int dx = std::abs(one.x - other.x), dy = std::abs(one.y - other.y);
        return straightStep * (std::max)(dx, dy) + (diagonalStep - straightStep) * (std::min)(dx, dy);
    }

    Span piecesOf(int tile) {
        if (item(tiles_, tile).first < 0) split(tile);
        return item(tiles_, tile);
    }

    void split(int tile) {
        const int begin = count(pieces_);
        Pixels free = room(tile);
        std::uint32_t inEveryRow = ~0u;
        for (const std::uint32_t row : free) inEveryRow &= row;
        if (inEveryRow == ~0u) pieces_.push_back({{~0u, ~0u, ~0u, ~0u}, tile});
        while (inEveryRow != ~0u && free != Pixels{}) {
            const Pixels pixels = takeConnected(free);
            Piece piece{{pixels[0], 0, pixels[31], 0}, tile};
            for (int y = 0; y < 32; ++y) {
                piece.edges[1] |= item(pixels, y) >> 31 << y;
                piece.edges[3] |= (item(pixels, y) & 1) << y;
            }
            pieces_.push_back(piece);
        }
        item(tiles_, tile) = {begin, count(pieces_)};
    }

    // Moves `best` to any pixel of a tile that is nearer to `to`. Of equals, the first in reading order wins.
    void findNearer(int tile, int onlyPiece, Position to, Spot& best) {
        const auto rank = [&](Position at) {
            return std::make_tuple((at.x - to.x) * (at.x - to.x) + (at.y - to.y) * (at.y - to.y), at.y, at.x);
        };
        const Span span = piecesOf(tile);
        if (span.first == span.end) return;
        const int left = 32 * tileAt(tile).x, top = 32 * tileAt(tile).y,
                  ideal = std::clamp(to.x - left, 0, 31);
        Pixels free = room(tile);
        for (int piece = span.first; piece < span.end; ++piece) {
            const Pixels pixels = piece + 1 == span.end ? free : takeConnected(free);
            for (int y = 0; y < 32 && (onlyPiece < 0 || piece == onlyPiece); ++y) {
                if (!item(pixels, y)) continue;
                int x = ideal;
                for (int off = 1; !(item(pixels, y) & bitsBetween(x, x)); ++off) x += off % 2 ? -off : off;
                const Position at(left + x, top + y);
                if (best.piece < 0 || rank(at) < rank(best.position)) best = {piece, at};
            }
        }
    }

    // The nearest place where the unit can stand, looked for in ever larger squares of tiles.
    Spot nearest(Position to) {
        Spot best;
        const TilePosition middle = tileOf(to);
        for (int ring = 0; ring < (std::max)(ground_.width(), ground_.height()); ++ring) {
            if (best.piece >= 0 && straight(best.position, to) <= 32 * (std::max)(ring - 1, 0)) break;
            for (int y = middle.y - ring; y <= middle.y + ring; ++y) {
                const int step = std::abs(y - middle.y) == ring ? 1 : 2 * ring;
                for (int x = middle.x - ring; x <= middle.x + ring; x += step)
                    if (x >= 0 && y >= 0 && x < ground_.width() && y < ground_.height())
                        findNearer(indexOf({x, y}), -1, to, best);
            }
        }
        return best;
    }

    Position middleOfPiece(int piece) {
        Spot best;
        const int tile = item(pieces_, piece).tile;
        findNearer(tile, piece, middleOf(tileAt(tile)), best);
        return best.position;
    }

    // Visits the pieces that touch this one on one side.
    template <class Visit>
    void eachBeside(int piece, int side, Visit visit) {
        const std::uint32_t edge = item(item(pieces_, piece).edges, side);
        if (!edge) return;
        const int steps[] = {-stride_, 1, stride_, -1};
        const Span span = piecesOf(item(pieces_, piece).tile + steps[side]);
        for (int other = span.first; other < span.end; ++other)
            if (edge & item(item(pieces_, other).edges, side ^ 2)) visit(other);
    }

    void offer(int index, int walk, int onward, int corner) {
        Piece& piece = item(pieces_, index);
        if (piece.search == search_ && piece.walk <= walk) return;
        piece = {piece.edges, piece.tile, search_, walk, onward, corner, false};
        const auto rank = static_cast<std::size_t>(walk + unhindered(tileAt(piece.tile), aim_) - lowest_);
        frontier_[(next_ + rank) % frontier_.size()].push_back(index);
        ++waiting_;
    }

    // A*, from the goal towards the start. False if there is no way.
    bool search(int start, int goal, bool mayResume) {
        if (start < 0 || goal < 0) return false;
        if (goal != goal_ || !mayResume) {
            for (std::vector<int>& bucket : frontier_) bucket.clear();
            ++search_;
            goal_ = goal;
            aim_ = tileAt(item(pieces_, start).tile);
            lowest_ = unhindered(tileAt(item(pieces_, goal).tile), aim_);
            waiting_ = 0;
            offer(goal, 0, -1, -1);
        }
        while (item(pieces_, start).search != search_ || !item(pieces_, start).settled) {
            if (waiting_ == 0) return false;
            for (; frontier_[next_].empty(); ++lowest_) next_ = (next_ + 1) % frontier_.size();
            const int here = frontier_[next_].back(), walk = item(pieces_, here).walk;
            frontier_[next_].pop_back();
            --waiting_;
            if (std::exchange(item(pieces_, here).settled, true)) continue;
            for (int side = 0; side < 4; ++side) {
                eachBeside(here, side, [&](int beside) {
                    for (const int turn : {(side + 1) % 4, (side + 3) % 4})
                        eachBeside(beside, turn,
                                   [&](int across) { offer(across, walk + diagonalStep, here, beside); });
                    offer(beside, walk + straightStep, here, -1);
                });
            }
        }
        return true;
    }

    const Ground& ground_;
    Kind unit_;
    bool avoidsBuildings_;
    int stride_;
    std::vector<std::uint32_t> shadows_;
    std::vector<Span> tiles_;
    std::vector<Piece> pieces_;

    // The pieces waiting to be settled, in a ring of buckets by their estimated walk. Bucket `next_` holds
    // those whose estimate is `lowest_`, and no step adds more than twice its length to an estimate.
    std::array<std::vector<int>, 128> frontier_;
    std::size_t next_ = 0;
    int lowest_ = 0, waiting_ = 0, search_ = 0, goal_ = -1;
    TilePosition aim_;
};
}  // namespace detail
