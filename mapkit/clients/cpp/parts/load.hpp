// ---- Finding and loading a map's file. ----

enum class LoadError {
    None,
    UnknownMap,   // the folder has no file for this map
    MissingFile,  // index.json, or the file that it names, cannot be opened
    Damaged,
    NewerFormat,  // write the reader again with `mapkit client`
    MissingPart,  // the file was written without info, bases or chokes
};

// True if the map's file was loaded. Otherwise there is an `error`, and a `message` for the bot's log.
struct Loaded {
    // In a game there is a map even after an error: one with only the bases, starts and routes.
    std::unique_ptr<Map> map;
    LoadError error = LoadError::None;
    std::string message;       // also names the parts that a loaded file lacks
    std::string snapshotPath;  // set if a snapshot was written

    explicit operator bool() const { return map && error == LoadError::None; }
};

namespace detail {
struct Failure {
    LoadError error;
    std::string message;
};

inline Json readDocument(const std::string& path, bool hasChecksum) {
    constexpr std::streamoff mostBytes = 64 << 20;
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file) throw Failure{LoadError::MissingFile, "cannot open " + path};
    const std::streamoff size = file.tellg();
    require(size >= 0 && size <= mostBytes, "it is no file of at most 64 MB");
    std::string json(static_cast<std::size_t>(size), ' ');
    file.seekg(0).read(json.data(), static_cast<std::streamsize>(size));
    if (json.compare(0, 3, "\xEF\xBB\xBF") == 0) json.erase(0, 3);  // Windows editors add this.

    Json document = Json::parse(Pruner::pruned(json));
    if (integer(document.at("format"), 1) > 1)
        throw Failure{LoadError::NewerFormat,
                      path + " is from a newer mapkit; run `mapkit client cpp` again"};
    if (!hasChecksum) return document;
    const std::string version = text(document.at("mapkit")).substr(0, 4);
    const Json& checksum = optionalAt(document, "crc32");
    const bool isOlderThanChecksums = checksum.is_null() && (version == "0.1." || version == "0.2.");
    require(isOlderThanChecksums || checksum == checksumOfFile(std::move(json)),
            "its checksum is wrong; run `mapkit analyze` again");
    return document;
}

// `findFile` picks the map's entry among the index's `files`, or gives null.
template <class FindFile>
Loaded loadFrom(const std::string& folder, const Snapshot* game, FindFile findFile) {
    Loaded loaded;
    std::string path = folder + "/index.json";
    try {
        const Json index = readDocument(path, false);
        require(index.at("files").is_object(), "it lists no files");
        const Json& name = findFile(index.at("files"));
        if (name.is_null()) throw Failure{LoadError::UnknownMap, "this map is not in " + folder};
        require(text(name).find_first_of("/\\:") == std::string::npos, "it names a file outside its folder");
        path = folder + "/" + text(name);
        const Json document = readDocument(path, true);
        const Json& parts = list(document.at("parts"));
        for (const char* part : {"info", "bases", "chokes"}) {
            if (std::find(parts.begin(), parts.end(), part) == parts.end())
                throw Failure{LoadError::MissingPart,
                              path + " lacks " + part + "; analyze with --include default"};
        }
        loaded.map = Reader::read(document, game);
        for (const char* part : {"features", "walls", "spots", "runtime"})
            if (!loaded.map->has(part))
                loaded.message += (loaded.message.empty() ? path + " lacks " : ", ") + part;
    } catch (const Failure& failure) {
        loaded.error = failure.error;
        loaded.message = failure.message;
    } catch (const std::exception& cause) {
        loaded.error = LoadError::Damaged;
        loaded.message = path + " is damaged: " + asAscii(std::string(cause.what()).substr(0, 200));
    }
    return loaded;
}
}  // namespace detail

// Loads the map with this hash or fingerprint, for use outside a game. No neutral gets a `unitId`.
inline Loaded load(const std::string& folder, const std::string& key) {
    using detail::Json;
    return detail::loadFrom(folder, nullptr, [&](const Json& files) -> const Json& {
        return detail::optionalAt(files, key.c_str());
    });
}

// Loads the map being played, by its hash or else its fingerprint.
// If the folder lacks it, a snapshot goes into `writeFolder`, unless that is empty.
inline Loaded load(const std::string& folder, const Snapshot& snapshot, const std::string& writeFolder) {
    using detail::Json;
    Loaded loaded = detail::loadFrom(folder, &snapshot, [&](const Json& files) -> const Json& {
        const Json& byHash = detail::optionalAt(files, snapshot.hash.c_str());
        return byHash.is_null() ? detail::optionalAt(files, fingerprint(snapshot).c_str()) : byHash;
    });
    if (loaded || !snapshot.isComplete()) return loaded;
    loaded.map = detail::BaseFinder::mapOf(snapshot);
    loaded.message += "; playing without areas, chokes and walls";
    if ((loaded.error == LoadError::UnknownMap || loaded.error == LoadError::MissingFile) &&
        !writeFolder.empty()) {
        loaded.snapshotPath = writeSnapshot(snapshot, writeFolder);
        loaded.message += loaded.snapshotPath.empty()
                              ? "; cannot write a snapshot in " + writeFolder
                              : "; wrote " + loaded.snapshotPath + " for the next `mapkit analyze`";
    }
    return loaded;
}
