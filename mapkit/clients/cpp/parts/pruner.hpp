// ---- Cutting a file down to what the reader uses. ----

namespace detail {
// Parsing a whole file takes nlohmann/json nearly twice as long as copying the used keys and parsing those.
// The long lists of tiles are half of the values left, so each becomes one string, for `eachRow` to read.
// Deep nesting is refused on the way, because it overflows the stack in older versions of the library.
class Pruner {
public:
    static std::string pruned(std::string_view json) {
        Pruner pruner(json);
        pruner.copy(Keep::Parts, 0);
        return pruner.kept_ += json.substr(pruner.next_);
    }

private:
    enum class Keep { Nothing, Parts, Used, Ids, Rows };

    explicit Pruner(std::string_view json)
        : json_(json), hasRuntime_(json.find("nearest_area\":") != json.npos) {
        kept_.reserve(json.size());
    }

    static bool isAmong(std::string_view key, std::initializer_list<std::string_view> keys) {
        return std::find(keys.begin(), keys.end(), key) != keys.end();
    }

    // What to keep of the value under a key.
    Keep under(std::string_view key, Keep outer) const {
        using namespace std::string_view_literals;
        if (outer == Keep::Nothing) return Keep::Nothing;
        if (outer == Keep::Ids) return key == "id" ? Keep::Used : Keep::Nothing;
        if (outer == Keep::Parts) {
            const bool used =
                isAmong(key, {"format"sv, "files"sv, "map"sv, "parts"sv, "neutrals"sv, "areas"sv, "chokes"sv,
                              "bases"sv, "starts"sv, "walls"sv, "layouts"sv, "spots"sv, "runtime"sv,
                              "features"sv, "mapkit"sv, "crc32"sv});
            return used || (key == "area_by_tile" && !hasRuntime_) ? Keep::Used : Keep::Nothing;
        }
        if (isAmong(key, {"minerals"sv, "geysers"sv, "blocked_by"sv, "to_clear"sv, "relies_on"sv,
                          "assumed_gone"sv}))
            return Keep::Ids;
        if (isAmong(key, {"inside_tiles"sv, "walk_tiles"sv, "mineral_line_tiles"sv})) return Keep::Rows;
        const bool unused =
            isAmong(key, {"type"sv, "message"sv, "stops"sv, "passes"sv, "lets_out"sv, "gaps"sv, "spawns"sv,
                          "openings"sv, "closest"sv, "alternatives"sv, "other_sites"sv});
        return unused ? Keep::Nothing : Keep::Used;
    }

    void copy(Keep keep, int depth) {
        require(depth < 32, "it is nested too deeply");
        const char open = peek(), close = open == '{' ? '}' : ']';
        if (open != '{' && open != '[') return write(keep, token());
        if (open == '[' && keep == Keep::Rows) return copyRowsAsString();
        write(keep, json_.substr(next_++, 1));
        for (bool first = true, written = false; peek() != close; first = false) {
            if (!first) expect(',');
            const std::string_view key = open == '{' ? token() : "";
            if (open == '{') expect(':');
            const Keep inner = open == '{' ? under(key.substr(1, key.size() - 2), keep) : keep;
            if (written) write(inner, ",");
            if (open == '{') write(inner, key);
            if (open == '{') write(inner, ":");
            written = written || inner != Keep::Nothing;
            copy(inner, depth + 1);
        }
        write(keep, json_.substr(next_++, 1));
    }

    void copyRowsAsString() {
        kept_ += '"';
        int depth = 0;
        do {
            const char letter = peek();
            depth += (letter == '[') - (letter == ']');
            require(letter == '[' || letter == ']' || letter == ',' || (letter >= '0' && letter <= '9'),
                    "a list of tiles holds something else");
            kept_ += json_[next_++];
        } while (depth > 0);
        kept_ += '"';
    }

    void write(Keep keep, std::string_view piece) {
        if (keep != Keep::Nothing) kept_ += piece;
    }

    // The next character that is not white space.
    char peek() {
        while (next_ < json_.size() && static_cast<unsigned char>(json_[next_]) <= ' ') ++next_;
        require(next_ < json_.size(), "it is cut short");
        return json_[next_];
    }

    void expect(char mark) {
        require(peek() == mark, "it is not JSON");
        ++next_;
    }

    // A string with its quotes, a number or a word.
    std::string_view token() {
        const bool isString = peek() == '"';
        const std::size_t start = next_++;
        for (bool escaped = isString; escaped; ++next_) {
            next_ = json_.find('"', next_);
            require(next_ != json_.npos, "it is cut short");
            escaped = (next_ - json_.find_last_not_of('\\', next_ - 1)) % 2 == 0;
        }
        while (!isString && next_ < json_.size() && json_[next_] != ',' && json_[next_] != ']' &&
               json_[next_] != '}')
            ++next_;
        return json_.substr(start, next_ - start);
    }

    std::string_view json_;
    bool hasRuntime_;
    std::size_t next_ = 0;
    std::string kept_;
};
}  // namespace detail
