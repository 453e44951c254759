// ---- Reading JSON values. Whatever is not as expected throws, and `load` turns that into an error. ----

namespace detail {
using Json = nlohmann::json;

inline void require(bool holds, const char* otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

// Bounded, so that no arithmetic on a damaged number overflows.
inline int integer(const Json& value, int least = -(1 << 24), int most = 1 << 24) {
    require(value.is_number_integer(), "a whole number is missing");
    const auto number = value.get<std::int64_t>();
    require(number >= least && number <= most, "a number is out of range");
    return static_cast<int>(number);
}

inline const std::string& text(const Json& value) { return value.get_ref<const std::string&>(); }

inline const Json& list(const Json& value) {
    require(value.is_array(), "a list is missing");
    return value;
}

// Null for a key that is absent, as the later additions are from older files.
inline const Json& optionalAt(const Json& object, const char* key) {
    static const Json null;
    const auto found = object.find(key);
    return found == object.end() ? null : *found;
}

// The list converted element by element. Null counts as empty.
template <class Convert>
auto each(const Json& values, Convert convert) {
    std::vector<std::decay_t<decltype(convert(values))>> converted;
    if (values.is_null()) return converted;
    converted.reserve(values.size());
    for (const Json& value : list(values)) converted.push_back(convert(value));
    return converted;
}

// One `Row` for every `Width` numbers of a list that the Pruner has made a string of. Null counts as empty.
template <class Row, std::size_t Width>
std::vector<Row> eachRow(const Json& rows) {
    std::vector<Row> converted;
    if (rows.is_null()) return converted;
    std::array<int, Width> numbers{};
    std::size_t filled = 0;
    bool inNumber = false;
    for (const char letter : text(rows)) {
        const bool isDigit = letter >= '0' && letter <= '9';
        if (isDigit) numbers[filled] = 10 * numbers[filled] + (letter - '0');
        require(numbers[filled] <= 16384, "a number is out of range");
        if (inNumber && !isDigit && ++filled == Width) {
            converted.push_back(std::apply([](auto... values) { return Row{values...}; }, numbers));
            numbers.fill(0);
            filled = 0;
        }
        inNumber = isDigit;
    }
    require(filled == 0, "a list of tiles is cut short");
    return converted;
}

template <class Thing>
Thing* byId(std::vector<Thing>& things, const Json& id) {
    return &item(things, integer(id, 0, count(things) - 1));
}
template <class Thing>
Thing* byIdOrNull(std::vector<Thing>& things, const Json& id) {
    return id.is_null() ? nullptr : byId(things, id);
}
template <class Thing>
std::vector<const Thing*> byIds(std::vector<Thing>& things, const Json& ids) {
    return each(ids, [&](const Json& id) -> const Thing* { return byId(things, id); });
}

template <class AnyPoint>
AnyPoint point(const Json& pair) {
    return AnyPoint(integer(pair.at(0), -1024, 16384), integer(pair.at(1), -1024, 16384));
}
inline Position pixel(const Json& pair) { return point<Position>(pair); }
inline TilePosition tile(const Json& pair) { return point<TilePosition>(pair); }
inline UnitType unitType(const Json& id) { return UnitType(integer(id, 0, 227)); }

inline Race race(const Json& name) {
    require(name == "zerg" || name == "terran" || name == "protoss", "a race is unknown");
    return Race(name == "zerg" ? 0 : name == "terran" ? 1 : 2);
}

// The numbers in a packed string: five bits to a Base64 digit, lowest first, plus 32 if more digits follow.
class Packed {
public:
    explicit Packed(const Json& value) : digits_(text(value)) {
        constexpr std::string_view alphabet =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        values_.fill(-1);
        for (std::int8_t digit = 0; digit < 64; ++digit) item(values_, item(alphabet, digit)) = digit;
    }

    bool atEnd() const { return next_ == digits_.size(); }

    // The next number, which must be less than `limit`.
    int below(int limit) {
        int number = 0;
        for (int shift = 0;; shift += 5) {
            require(!atEnd() && shift < 30, "a packed table is cut short");
            const int digit = values_[static_cast<unsigned char>(digits_[next_++])];
            require(digit >= 0, "a packed table holds a wrong character");
            number |= (digit & 31) << shift;
            if (digit < 32) break;
        }
        require(number < limit, "a packed number is out of range");
        return number;
    }

    // A grid of ids from -1 to `ids` - 1, stored as pairs of an id plus one and how often it repeats.
    std::vector<std::int16_t> runs(int cells, int ids) {
        std::vector<std::int16_t> grid(static_cast<std::size_t>(cells));
        for (int cell = 0; cell < cells;) {
            const auto id = static_cast<std::int16_t>(below((std::min)(ids, 32767) + 1) - 1);
            const int length = below(cells - cell + 1);
            std::fill_n(grid.begin() + cell, length, id);
            cell += length;
        }
        require(atEnd(), "a packed table is too long");
        return grid;
    }

    // A grid stored as changes of -1, 0 or 1, three to a number. From 27 up, a number repeats the last three.
    std::vector<std::int16_t> slopes(int cells) {
        std::vector<std::int16_t> grid(static_cast<std::size_t>(cells + 2));
        constexpr int threeZeros = 13;
        for (int cell = 0, value = 0, changes = threeZeros; cell < cells;) {
            const int number = below(27 + (cells - cell + 2) / 3);
            if (number < 27) changes = number;
            for (int repeats = (std::max)(number - 26, 1); repeats > 0; --repeats) {
                for (const int change : {changes % 3, changes / 3 % 3, changes / 9})
                    item(grid, cell++) = static_cast<std::int16_t>(value += change - 1);
            }
        }
        require(atEnd(), "a packed table is too long");
        return grid;
    }

private:
    std::string_view digits_;
    std::size_t next_ = 0;
    std::array<std::int8_t, 256> values_{};
};
}  // namespace detail
