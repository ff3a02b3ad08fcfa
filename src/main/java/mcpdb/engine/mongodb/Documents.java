package mcpdb.engine.mongodb;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.json.Json;
import mcpdb.json.JsonTrees;
import mcpdb.validation.document.MaskedUses;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** Builds commands from values, never from a user's text, and reads the members of replies. */
final class Documents {
  private Documents() {}

  /** From names and values in turn. Null values are left out. */
  static BsonDocument doc(@Nullable Object... namesAndValues) {
    BsonDocument document = new BsonDocument();
    Json.object(namesAndValues).forEach((name, value) -> document.put(name, bson(value)));
    return document;
  }

  /** The library would copy a nested document again at each level. */
  private static BsonValue bson(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return new BsonArray(list.stream().map(Documents::bson).toList());
    }
    return value instanceof BsonValue ready
        ? ready
        : requireNonNull(new Document("", value).toBsonDocument().get(""));
  }

  static BsonDocument aggregate(String collection, List<? extends BsonValue> stages) {
    return doc("aggregate", collection, "pipeline", stages);
  }

  /** At any depth. */
  static boolean hasKey(BsonValue value, String key) {
    BsonDocument members = MaskedUses.members(value);
    return members.containsKey(key)
        || (value instanceof BsonArray array ? array : members.values())
            .stream().anyMatch(inner -> hasKey(inner, key));
  }

  static JsonNode tree(BsonDocument document) {
    return JsonTrees.parse(ExtendedJson.write(document));
  }

  /** A string as it is, any other value as JSON, and none as empty. */
  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText("");
  }

  static Stream<String> names(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey);
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(Documents::text).toList();
  }
}
