package mapkit;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;

/** A `map`, an `error` and a `message` for the bot's log. Loading never throws. */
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

    /** In a game there is a map even after an error: one with only the bases, starts and routes. */
    public final BWMap map;
    public final Error error;
    /** Also names the parts that a loaded file lacks. */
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
        return loadFrom(folder, null, files -> files.optionalAt(String.valueOf(key)));
    }

    /**
     * Loads the map being played, by its hash or else its fingerprint.
     * If the folder lacks it, a snapshot goes into `writeFolder`, unless that is null.
     */
    public static Loaded load(Path folder, Snapshot snapshot, Path writeFolder) {
        Loaded loaded = loadFrom(folder, snapshot, files -> {
            Value byHash = files.optionalAt(String.valueOf(snapshot.hash));
            return byHash.isNull() ? files.optionalAt(snapshot.fingerprint()) : byHash;
        });
        if (loaded.map != null) {
            return loaded;
        }
        String message = loaded.message + "; playing without areas, chokes and walls";
        Path written = null;
        if (writeFolder != null && (loaded.error == Error.UnknownMap || loaded.error == Error.MissingFile)) {
            written = snapshot.write(writeFolder);
            message += written == null ? "; cannot write a snapshot in " + writeFolder
                                       : "; wrote " + written + " for the next `mapkit analyze`";
        }
        return new Loaded(BaseFinder.mapOf(snapshot), loaded.error, message, written);
    }

    /** `findFile` picks the map's entry among the index's `files`. */
    private static Loaded loadFrom(Path folder, Snapshot game, UnaryOperator<Value> findFile) {
        Path path = folder.resolve("index.json");
        try {
            Value index = parse(read(path));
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
            byte[] bytes = read(path);
            Value document = parse(bytes);
            if (isNewer(document)) {
                return newer(path);
            }
            Value.require(isIntact(bytes, document), "its checksum is wrong; run `mapkit analyze` again");
            for (String part : Arrays.asList("info", "bases", "chokes")) {
                if (!document.at("parts").each(Value::text).contains(part)) {
                    return failed(
                            Error.MissingPart, path + " lacks " + part + "; analyze with --include default");
                }
            }
            BWMap map = new BWMap(document, game);
            List<String> lacking = Lists.those(
                    Arrays.asList("features", "walls", "spots", "runtime"), part -> !map.has(part));
            return new Loaded(map, Error.None,
                    lacking.isEmpty() ? "" : path + " lacks " + String.join(", ", lacking), null);
        } catch (FileSystemException cause) {
            return failed(Error.MissingFile, "cannot open " + path);
        } catch (IOException | RuntimeException | StackOverflowError cause) {
            // Older versions of Gson overflow the stack on deep nesting.
            String reason = String.valueOf(cause.getMessage());
            return failed(Error.Damaged,
                    path + " is damaged: " + reason.substring(0, Math.min(reason.length(), 200)));
        }
    }

    private static byte[] read(Path path) throws IOException {
        Value.require(Files.size(path) <= MOST_BYTES, "it is no file of at most 64 MB");
        return Files.readAllBytes(path);
    }

    /** The last key, "crc32", covers the bytes before it, less white space and a byte order mark. */
    private static boolean isIntact(byte[] bytes, Value document) {
        if (document.optionalAt("crc32").isNull()) {
            return document.at("mapkit").text().matches("0\\.[12]\\..*");
        }
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        byte[] kept = new byte[bytes.length];
        int count = 0;
        for (int index = text.indexOf('{'), end = text.lastIndexOf("\"crc32\""); index < end; index++) {
            if (bytes[index] != ' ' && bytes[index] != '\n' && bytes[index] != '\r' && bytes[index] != '\t') {
                kept[count++] = bytes[index];
            }
        }
        CRC32 crc = new CRC32();
        crc.update(kept, 0, count);
        return document.at("crc32").text().equals(String.format("%08x", crc.getValue()));
    }

    private static Value parse(byte[] bytes) throws IOException {
        try (JsonReader reader =
                        new JsonReader(new StringReader(new String(bytes, StandardCharsets.UTF_8)))) {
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
