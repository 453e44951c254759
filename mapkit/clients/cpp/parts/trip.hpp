// ---- Orders, and leading one unit along waypoints. ----

// An order for the unit `unitId`. The adapters give it to the game.
struct WallOrder {
    enum Kind { Move, QueueMove, Hold, Step, Resume, Lift, Land };

    Kind kind = Move;
    int unitId = 0;
    Position position{};              // where to Move or QueueMove
    const BuildStep* step = nullptr;  // the Step to carry out, or the one on whose tile to Land
    int targetId = -1;                // the unfinished building to Resume
};

// The bot's side of one frame. `units` are all its own, buildings included.
struct PlayerState {
    int frame = 0, minerals = 0, gas = 0;
    std::vector<UnitState> units;
};

namespace detail {
class Trip {
public:
    // The game queues no more orders than this.
    static constexpr int mostQueued = 8;

    Trip(std::vector<Position> waypoints, int frame)
        : waypoints_(std::move(waypoints)), movedAt_(frame), advancedAt_(frame) {}

    Position goal() const { return waypoints_.back(); }
    bool hasBegun() const { return fed_ > 0; }
    int framesWithoutProgress(int frame) const { return frame - advancedAt_; }

    // Call this every frame. It gives the next orders when the last are used up or the unit has stopped.
    void lead(const UnitState& unit, int frame, std::vector<WallOrder>& orders) {
        if (!(unit.position == last_)) movedAt_ = frame;
        last_ = unit.position;
        for (int index = next_; index < fed_; ++index) {
            if (straight(unit.position, item(waypoints_, index)) > passedWithin) continue;
            next_ = index + 1;
            advancedAt_ = frame;
        }
        const bool hasStopped = frame - movedAt_ >= (unit.idle ? 12 : 48);
        if (!hasStopped && (next_ < fed_ || fed_ == count(waypoints_))) return;
        if (!hasBegun()) advancedAt_ = frame;
        // The last waypoint is taken again, since the unit may have passed near it and not reached it.
        const int from = (std::min)(next_, count(waypoints_) - 1);
        fed_ = (std::min)(from + mostQueued, count(waypoints_));
        for (int index = from; index < fed_; ++index)
            orders.push_back(
                {index == from ? WallOrder::Move : WallOrder::QueueMove, unit.id, item(waypoints_, index)});
        movedAt_ = frame;
    }

private:
    static constexpr int passedWithin = 24;

    std::vector<Position> waypoints_;
    int next_ = 0, fed_ = 0;  // the first waypoint not yet passed, and the first not yet ordered
    Position last_;
    int movedAt_, advancedAt_;
};
}  // namespace detail
