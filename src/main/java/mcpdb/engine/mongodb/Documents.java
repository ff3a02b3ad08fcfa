package mcpdb.engine.mongodb;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import mcpdb.json.Json;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Builds commands from values, never from text, and opens replies to {@link Json}'s accessors. */
final class Documents {
  private Documents() {}

  /** From names and values in turn. Null values are left out. */
  static BsonDocument doc(@Nullable Object... namesAndValues) {
    BsonDocument document = new BsonDocument();
    Json.object(namesAndValues).forEach((name, value) -> document.put(name, value(value)));
    return document;
  }

  private static BsonValue value(Object value) {
    if (value instanceof BsonValue bson) {
      return bson;
    }
    if (value instanceof Collection<?> elements) {
      return new BsonArray(elements.stream().map(Documents::value).toList());
    }
    if (value instanceof Integer number) {
      return new BsonInt32(number);
    }
    if (value instanceof Double number) {
      return new BsonDouble(number);
    }
    return value instanceof Boolean flag
        ? BsonBoolean.valueOf(flag)
        : new BsonString((String) value);
  }

  static BsonDocument aggregate(String collection, List<? extends BsonValue> stages) {
    return doc("aggregate", collection, "pipeline", stages);
  }

  static Map<String, Object> plain(BsonDocument document) {
    return Json.map(Json.parse(ExtendedJson.write(document)));
  }

  static String text(@Nullable Object value, String... path) {
    return Json.text(Json.at(value, path));
  }

  /** -1 where there is no number. */
  static double figure(@Nullable Object value, String... path) {
    return Json.figure(Json.at(value, path));
  }

  static boolean flag(@Nullable Object value, String... path) {
    return text(value, path).equals("true") || figure(value, path) > 0;
  }
}
