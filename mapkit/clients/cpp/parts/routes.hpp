// ---- A worker's ground distances, from a table between waypoints. Each walk tile is in one's zone. ----

namespace detail {
// A connection between two nodes, which is open once all of `neutrals` have gone.
struct Link {
    int one = 0, other = 0, length = 0;
    std::vector<const ChokePoint*> chokes;  // in order from `one` to `other`
    std::vector<const Neutral*> neutrals;

    int beyond(int end) const { return end == one ? other : one; }
    bool isOpen() const {
        return std::all_of(neutrals.begin(), neutrals.end(), [](const Neutral* n) { return n->destroyed; });
    }
};

// Which nodes the open links connect.
class Groups {
public:
    explicit Groups(int nodes = 0) {
        for (int node = 0; node < nodes; ++node) parent_.push_back(node);
    }
    void join(int one, int other) { item(parent_, root(one)) = root(other); }
    bool together(int one, int other) const { return root(one) == root(other); }

private:
    int root(int node) const {
        while (item(parent_, node) != node) node = item(parent_, node);
        return node;
    }

    std::vector<int> parent_;
};

// Adds a choke point to those that a route has crossed. Crossing one and straight back cancels.
inline void cross(std::vector<const ChokePoint*>& chokes, const ChokePoint* choke) {
    if (!chokes.empty() && chokes.back() == choke)
        chokes.pop_back();
    else
        chokes.push_back(choke);
}

class Routes {
public:
    // Longer than any walk, and small enough that three may be added.
    static constexpr int noWay = 1 << 28;

    Routes() = default;

    // `table` is `side` rows of `side` distances. The later waypoints have no links, whatever is cleared.
    Routes(std::vector<Position> waypoints, int side, std::vector<int> table, std::vector<Link> links)
        : waypoints_(std::move(waypoints)),
          side_(side),
          table_(std::move(table)),
          linksAt_(waypoints_.size()) {
        for (int waypoint = 0; waypoint < count(waypoints_); ++waypoint) inSight_.push_back({waypoint});
        for (Link& link : links) {
            if (link.neutrals.empty())
                connect(link);
            else
                closed_.push_back(std::move(link));
        }
    }

    void openClearedLinks() {
        const auto opened = std::stable_partition(closed_.begin(), closed_.end(),
                                                  [](const Link& link) { return !link.isOpen(); });
        for (auto link = opened; link != closed_.end(); ++link) {
            connect(*link);
            shorten(*link);
        }
        closed_.erase(opened, closed_.end());
    }

    bool connects(int fromZone, int toZone) const {
        if (fromZone < 0 || toZone < 0) return false;
        return fromZone == toZone ||
               (fromZone < side_ && toZone < side_ && between(fromZone, toZone) < noWay);
    }

    // The walk from a position in one zone to a position in another that is connected to it.
    double walk(Position from, int fromZone, Position to, int toZone) const {
        if (fromZone == toZone || bend(fromZone, toZone, between(fromZone, toZone)) <= straightWithin)
            return straight(from, to);
        // Going by way of two waypoints in sight is at least as long as the true walk. Their distance less
        // the two legs is at most as long. The answer is halfway between the tightest of these bounds.
        const std::vector<int>& lasts = item(inSight_, toZone);
        std::array<double, mostInSight> lastLegs{};
        for (int index = 0; index < count(lasts); ++index)
            item(lastLegs, index) = straight(item(waypoints_, item(lasts, index)), to);
        double most = 2 * noWay, least = straight(from, to);
        for (const int first : item(inSight_, fromZone)) {
            const double firstLeg = straight(from, item(waypoints_, first));
            for (int index = 0; index < count(lasts); ++index) {
                const double middle = between(first, item(lasts, index)),
                             legs = firstLeg + item(lastLegs, index);
                most = (std::min)(most, middle + legs);
                least = (std::max)(least, middle - legs);
            }
        }
        return (most + least) / 2;
    }

    // The chokes on the links from one waypoint to another.
    std::vector<const ChokePoint*> chokesBetween(int from, int to) const {
        // Searching from the far end leaves each waypoint with the link to the next. The search prefers the
        // waypoints that lie on the shortest walk, and of those the ones that are nearer to its goal.
        using Entry = std::pair<int, int>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
        std::vector<const Link*> onward(linksAt_.size());
        for (frontier.push({0, to}); !frontier.empty() && from != to && !item(onward, from);) {
            const int here = frontier.top().second;
            frontier.pop();
            for (const int index : item(linksAt_, here)) {
                const int there = item(open_, index).beyond(here);
                if (there == to || item(onward, there)) continue;
                item(onward, there) = &item(open_, index);
                frontier.push({between(to, there) + between(from, there) + between(from, there) / 16, there});
            }
        }
        std::vector<const ChokePoint*> chokes;
        for (int here = from; item(onward, here); here = item(onward, here)->beyond(here)) {
            const Link& link = *item(onward, here);
            for (int index = 0; index < count(link.chokes); ++index) {
                cross(chokes, item(link.chokes, here == link.one ? index : count(link.chokes) - 1 - index));
            }
        }
        return chokes;
    }

private:
    static constexpr int mostInSight = 16;
    // The table is rounded to 16 px, and its routes bend a little even across open ground.
    static constexpr int straightWithin = 16;
    // A neighbour that is only just round a corner is seen from most of a zone.
    static constexpr int inSightWithin = 64;

    int between(int one, int other) const { return item(table_, one * side_ + other); }

    // How much longer than a straight line a walk between two waypoints is.
    double bend(int one, int other, int length) const {
        return length - straight(item(waypoints_, one), item(waypoints_, other));
    }

    void connect(const Link& link) {
        for (const int end : {link.one, link.other}) {
            item(linksAt_, end).push_back(count(open_));
            std::vector<int>& seen = item(inSight_, end);
            if (count(seen) < mostInSight && bend(link.one, link.other, link.length) <= inSightWithin)
                seen.push_back(link.beyond(end));
        }
        open_.push_back(link);
    }

    // Lets every route in the table use a link that has just opened.
    void shorten(const Link& link) {
        for (int from = 0; from < side_; ++from) {
            const int entry = between(from, link.one) < between(from, link.other) ? link.one : link.other;
            const int exit = link.beyond(entry), across = between(from, entry) + link.length;
            if (across >= between(from, exit)) continue;
            for (int to = 0; to < side_; ++to) {
                int& length = item(table_, from * side_ + to);
                length = (std::min)(length, across + between(exit, to));
            }
        }
    }

    std::vector<Position> waypoints_;
    int side_ = 0;
    std::vector<int> table_;
    std::vector<std::vector<int>> linksAt_;  // indices into open_
    std::vector<std::vector<int>> inSight_;  // each waypoint itself, and its neighbours that are in sight
    std::vector<Link> open_, closed_;
};
}  // namespace detail
