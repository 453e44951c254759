// ---- What a bot sees of the map at frame 0. ----

struct Snapshot {
    struct Unit {
        int unitId = -1, type = 0;
        Position position;
        int amount = 0;
    };

    std::string name, hash;
    int width = 0, height = 0;  // in tiles
    std::vector<TilePosition> startLocations;
    std::vector<Unit> neutrals;
    std::vector<std::uint8_t> walkable;                 // per walk tile, row by row
    std::vector<std::uint8_t> buildable, groundHeight;  // per tile

    bool isComplete() const {
        if (width < 1 || width > 256 || height < 1 || height > 256) return false;
        const auto tiles = static_cast<std::size_t>(width * height);
        return walkable.size() == 16 * tiles && buildable.size() == tiles && groundHeight.size() == tiles;
    }
};

namespace detail {
// BWAPI reports all three mineral fields as the first.
inline int asReported(int type) { return type == 177 || type == 178 ? mineralField : type; }

// Critters wander, and revealers and start markers are no obstacles.
inline bool isIgnored(int type) {
    return type == 89 || type == 90 || (type >= 93 && type <= 96) || type == mapRevealer ||
           type == startLocation;
}

inline void add16(std::string& bytes, int value) {
    bytes += static_cast<char>(value & 0xFF);
    bytes += static_cast<char>(value >> 8 & 0xFF);
}

inline std::string terrainDigest(const Snapshot& snapshot) {
    std::string bytes;
    add16(bytes, snapshot.width);
    add16(bytes, snapshot.height);
    for (int tile = 0; tile < snapshot.width * snapshot.height; ++tile) {
        const int corner = tile / snapshot.width * 16 * snapshot.width + tile % snapshot.width * 4;
        int walk = 0;
        for (int bit = 0; bit < 16; ++bit)
            if (item(snapshot.walkable, corner + bit / 4 * 4 * snapshot.width + bit % 4)) walk |= 1 << bit;
        add16(bytes, walk);
        const bool buildable = item(snapshot.buildable, tile) && walk == 0xFFFF;
        bytes += static_cast<char>(item(snapshot.groundHeight, tile) + (buildable ? 8 : 0));
    }
    return crc32(bytes);
}

inline std::string objectsDigest(const Snapshot& snapshot) {
    using Record = std::array<int, 4>;  // type, x, y, amount
    std::vector<Record> starts, records;
    for (const TilePosition& tile : snapshot.startLocations) {
        const Record start{{startLocation, 32 * (tile.x & 255) + 64, 32 * (tile.y & 255) + 48, 0}};
        if (std::find(starts.begin(), starts.end(), start) == starts.end()) starts.push_back(start);
    }
    const auto within = [](const Record& one, const Record& other, int dx, int dy) {
        return std::abs(one[1] - other[1]) <= dx && std::abs(one[2] - other[2]) <= dy;
    };
    const auto isResource = [](int type) { return type == mineralField || type == geyser; };
    for (const Snapshot::Unit& unit : snapshot.neutrals) {
        const int type = asReported(unit.type);
        if (isIgnored(type)) continue;
        const int amount = isResource(type) ? unit.amount & 0xFFFF : 0;
        const Record record{{type, unit.position.x & 0xFFFF, unit.position.y & 0xFFFF, amount}};
        // The game destroys what stands on a start that is played, so that must not count. `dx` and `dy`
        // are half the neutral's size, taken to be the largest if it is no resource.
        const int dx = type == mineralField ? 32 : type == geyser ? 64 : 112;
        const int dy = type == mineralField ? 16 : type == geyser ? 32 : 64;
        const auto covers = [&](const Record& start) { return within(record, start, 63 + dx, 47 + dy); };
        if (std::none_of(starts.begin(), starts.end(), covers)) records.push_back(record);
    }
    // A start with no resource within ten tiles is an observer's, and does not count.
    for (const Record& start : starts) {
        const auto feeds = [&](const Record& other) {
            return isResource(other[0]) && within(other, start, 320, 320);
        };
        if (std::any_of(records.begin(), records.end(), feeds)) records.push_back(start);
    }
    std::sort(records.begin(), records.end());
    std::string bytes;
    for (const Record& record : records)
        for (const int value : record) add16(bytes, value);
    return crc32(bytes);
}

// The game's text may be in any encoding, and JSON must be valid UTF-8.
inline std::string asAscii(std::string text) {
    for (char& letter : text)
        if (static_cast<unsigned char>(letter) > 126) letter = '?';
    return text;
}

inline nlohmann::json digitRows(const std::vector<std::uint8_t>& grid, int width) {
    std::vector<std::string> rows;
    for (auto row = grid.begin(); row != grid.end(); row += width) {
        rows.emplace_back(row, row + width);
        for (char& cell : rows.back()) cell = static_cast<char>('0' + (cell & 7));
    }
    return rows;
}
}  // namespace detail

// The same for every copy of a map with the same terrain and resources. Empty for an incomplete snapshot.
inline std::string fingerprint(const Snapshot& snapshot) {
    return snapshot.isComplete() ? detail::terrainDigest(snapshot) + detail::objectsDigest(snapshot) : "";
}

// Writes FINGERPRINT.snapshot.json, which `mapkit analyze` takes for a map. Returns its path, or else "".
inline std::string writeSnapshot(const Snapshot& snapshot, const std::string& folder) {
    using nlohmann::json;
    if (!snapshot.isComplete()) return "";
    json document = json::object();
    document["snapshot"] = 1;
    document["name"] = detail::asAscii(snapshot.name);
    document["hash"] = detail::asAscii(snapshot.hash);
    document["size_tiles"] = json::array({snapshot.width, snapshot.height});
    document["start_tiles"] = json::array();
    for (const TilePosition& tile : snapshot.startLocations)
        document["start_tiles"].push_back(json::array({tile.x, tile.y}));
    document["neutrals"] = json::array();
    for (const Snapshot::Unit& unit : snapshot.neutrals) {
        const json px = json::array({unit.position.x, unit.position.y});
        document["neutrals"].push_back({{"type_id", unit.type}, {"px", px}, {"amount", unit.amount}});
    }
    document["walkable"] = detail::digitRows(snapshot.walkable, 4 * snapshot.width);
    document["buildable"] = detail::digitRows(snapshot.buildable, snapshot.width);
    document["height"] = detail::digitRows(snapshot.groundHeight, snapshot.width);

    // A bot may be killed at any moment, so the file gets its name only once it is whole.
    const std::string path = folder + "/" + fingerprint(snapshot) + ".snapshot.json", draft = path + ".tmp";
    std::error_code ignored;  // Writing the file fails too.
    std::filesystem::create_directories(folder, ignored);
    std::ofstream file(draft, std::ios::binary);
    file << document.dump() << '\n';
    file.close();
    if (file) std::remove(path.c_str());  // Windows does not rename onto a file.
    if (file && std::rename(draft.c_str(), path.c_str()) == 0) return path;
    std::remove(draft.c_str());
    return "";
}
