package mapkit;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Either a `map`, or an `error` and a `message` for the bot's log. Loading never throws. */
public final class Loaded {
    public enum Error {
        None,
        /** The folder has no file for this map. */
        UnknownMap,
        /** index.json, or the file that it names, cannot be opened. */
        MissingFile,
        Damaged,
        /** Write the reader again with `mapkit client`. */
        NewerFormat,
        /** The file was written without info, bases or chokes. */
        MissingPart
    }

    private static final long MOST_BYTES = 64 << 20;

    /** Null unless `error` is None. */
    public final BWMap map;
    public final Error error;
    public final String message;
    /** Null unless a snapshot was written. */
    public final Path snapshotPath;

    private Loaded(BWMap map, Error error, String message, Path snapshotPath) {
        this.map = map;
        this.error = error;
        this.message = message;
        this.snapshotPath = snapshotPath;
    }

    /** Loads the map with this hash or fingerprint, for use outside a game. No neutral gets a `unitId`. */
    public static Loaded load(Path folder, String key) {
        return loadFrom(folder, files -> files.optionalAt(String.valueOf(key)));
    }

    /**
     * Loads the map being played, by its hash or else its fingerprint.
     * If the folder lacks it, a snapshot goes into `writeFolder`, unless that is null.
     */
    public static Loaded load(Path folder, Snapshot snapshot, Path writeFolder) {
        Loaded loaded = loadFrom(folder, files -> {
            Value byHash = files.optionalAt(String.valueOf(snapshot.hash));
            return byHash.isNull() ? files.optionalAt(snapshot.fingerprint()) : byHash;
        });
        if (loaded.map != null) {
            snapshot.findUnits(loaded.map);
        }
        if (writeFolder == null || loaded.error != Error.UnknownMap && loaded.error != Error.MissingFile) {
            return loaded;
        }
        Path written = snapshot.write(writeFolder);
        String outcome = written == null ? "; cannot write a snapshot in " + writeFolder
                                         : "; wrote " + written + " for the next `mapkit analyze`";
        return new Loaded(null, loaded.error, loaded.message + outcome, written);
    }

    /** `findFile` picks the map's entry among the index's `files`. */
    private static Loaded loadFrom(Path folder, UnaryOperator<Value> findFile) {
        Path path = folder.resolve("index.json");
        try {
            Value index = parse(path);
            if (isNewer(index)) {
                return newer(path);
            }
            Value.require(!index.at("files").isNull(), "it lists no files");
            Value name = findFile.apply(index.at("files"));
            if (name.isNull()) {
                return failed(Error.UnknownMap, "this map is not in " + folder);
            }
            Value.require(name.text().matches("[^/\\\\:]*"), "it names a file outside its folder");
            path = folder.resolve(name.text());
            Value document = parse(path);
            if (isNewer(document)) {
                return newer(path);
            }
            for (String part : Arrays.asList("info", "bases", "chokes")) {
                if (!document.at("parts").each(Value::text).contains(part)) {
                    return failed(Error.MissingPart,
                            path + " lacks " + part + "; analyze with --include default,runtime");
                }
            }
            return new Loaded(new BWMap(document), Error.None, "", null);
        } catch (FileSystemException cause) {
            return failed(Error.MissingFile, "cannot open " + path);
        } catch (IOException | RuntimeException | StackOverflowError cause) {
            // Older versions of Gson overflow the stack on deep nesting.
            String reason = String.valueOf(cause.getMessage());
            return failed(Error.Damaged,
                    path + " is damaged: " + reason.substring(0, Math.min(reason.length(), 200)));
        }
    }

    private static Value parse(Path path) throws IOException {
        Value.require(Files.size(path) <= MOST_BYTES, "it is no file of at most 64 MB");
        try (JsonReader reader = new JsonReader(Files.newBufferedReader(path))) {
            // Unlike JsonParser, this refuses what is not JSON.
            JsonElement json = new Gson().getAdapter(JsonElement.class).read(reader);
            Value.require(reader.peek() == JsonToken.END_DOCUMENT, "it goes on after its end");
            return new Value(json);
        }
    }

    private static boolean isNewer(Value document) {
        return document.at("format").integer(1, Integer.MAX_VALUE) > 1;
    }

    private static Loaded newer(Path path) {
        return failed(Error.NewerFormat, path + " is from a newer mapkit; run `mapkit client java` again");
    }

    private static Loaded failed(Error error, String message) {
        return new Loaded(null, error, message, null);
    }
}
