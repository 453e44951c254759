package mapkit;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** A JSON value. Asking for anything that it is not throws, and the loader turns that into an error. */
final class Value {
    private static final int LARGEST = 1 << 24;

    private final JsonElement json;

    Value(JsonElement json) {
        this.json = json == null ? JsonNull.INSTANCE : json;
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    Value at(String key) {
        require(json.isJsonObject() && json.getAsJsonObject().has(key), key + " is missing");
        return optionalAt(key);
    }

    /** JSON's null for a key that is absent, as the later additions are from older files. */
    Value optionalAt(String key) {
        return isNull() ? this : new Value(json.getAsJsonObject().get(key));
    }

    Value at(int index) {
        return new Value(json.getAsJsonArray().get(index));
    }

    int size() {
        require(json.isJsonArray(), "a list is missing");
        return json.getAsJsonArray().size();
    }

    boolean isNull() {
        return json.isJsonNull();
    }

    boolean isTrue() {
        return new JsonPrimitive(true).equals(json);
    }

    /** The list converted element by element, read-only. Null counts as empty. */
    <T> List<T> each(Function<Value, T> convert) {
        List<T> converted = new ArrayList<>();
        for (int index = 0; !isNull() && index < size(); index++) {
            converted.add(convert.apply(at(index)));
        }
        return Collections.unmodifiableList(converted);
    }

    <T> T orNull(Function<Value, T> convert) {
        return isNull() ? null : convert.apply(this);
    }

    int integer(int least, int most) {
        require(json.isJsonPrimitive() && json.getAsJsonPrimitive().isNumber(), "a whole number is missing");
        int number = Integer.parseInt(json.getAsString());
        require(number >= least && number <= most, "a number is out of range");
        return number;
    }

    int integer() {
        return integer(-LARGEST, LARGEST);
    }

    String text() {
        require(json.isJsonPrimitive() && json.getAsJsonPrimitive().isString(), "a string is missing");
        return json.getAsString();
    }

    int unitType() {
        return integer(0, 227);
    }

    Faction race() {
        int index = Arrays.asList("zerg", "terran", "protoss").indexOf(text());
        require(index >= 0, "a race is unknown");
        return Faction.values()[index];
    }

    Pixel pixel() {
        return new Pixel(at(0).coordinate(), at(1).coordinate());
    }

    Tile tile() {
        return new Tile(at(0).coordinate(), at(1).coordinate());
    }

    /** Bounded, so that no arithmetic on a damaged number overflows. */
    private int coordinate() {
        return integer(-1024, 16384);
    }

    /** The thing whose id this is. */
    <T> T in(List<T> things) {
        return things.get(integer(0, things.size() - 1));
    }

    <T> T inOrNull(List<T> things) {
        return isNull() ? null : in(things);
    }

    <T> List<T> allIn(List<T> things) {
        return each(id -> id.in(things));
    }

    /** The neutrals that this list repeats. */
    List<Neutral> neutrals(BWMap map) {
        return each(entry -> entry.at("id").in(map.neutrals));
    }

    /** The entry of this list whose `key` passes the test, or JSON's null. */
    Value find(String key, Predicate<Value> test) {
        return each(entry -> entry)
                .stream()
                .filter(entry -> test.test(entry.at(key)))
                .findFirst()
                .orElse(new Value(null));
    }
}
