package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.text;
import static mcpdb.engine.mongodb.Documents.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mcpdb.domain.catalog.Column;

/** One entry of listCollections. */
record CollectionInfo(String name, String type, JsonNode options) {
  private static final String SCHEMA = "/validator/$jsonSchema";

  static CollectionInfo of(JsonNode entry) {
    return new CollectionInfo(
        text(entry.path("name")), text(entry.path("type")), entry.path("options"));
  }

  boolean isView() {
    return type.equals("view");
  }

  /** Whether it stores its documents as they are, and so knows their count. */
  boolean isPlain() {
    return type.equals("collection");
  }

  boolean isSystem() {
    return name.startsWith("system.");
  }

  String kind() {
    return type.equals("timeseries") ? "time series" : type;
  }

  String comment() {
    return comment(options.at(SCHEMA));
  }

  private static String comment(JsonNode schema) {
    return text(schema.path(schema.has("description") ? "description" : "title"));
  }

  /** The options: a validator, a view's pipeline, a collation, a cap. */
  Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>();
    options.forEachEntry((name, value) -> properties.put(name, text(value)));
    // The server lists these defaults only once a collMod has touched the collection.
    properties.remove("validationLevel", "strict");
    properties.remove("validationAction", "error");
    properties.remove("storageEngine");
    return properties;
  }

  /**
   * The sampled fields with the validator's descriptions, then those that only the validator knows.
   */
  List<Column> withDeclared(List<Column> sampled) {
    Map<String, Column> columns = new LinkedHashMap<>();
    sampled.forEach(column -> columns.put(column.name(), column));
    declare(options.at(SCHEMA), "", columns);
    return List.copyOf(columns.values());
  }

  private static void declare(JsonNode schema, String prefix, Map<String, Column> columns) {
    for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
      String name = prefix + property.getKey();
      JsonNode rule = property.getValue();
      JsonNode type = rule.path(rule.has("bsonType") ? "bsonType" : "type");
      String declared = type.isArray() ? String.join("|", texts(type)) : type.asText("any");
      Column seen = columns.getOrDefault(name, Column.field(name, declared, "declared only"));
      columns.put(
          name, new Column(name, seen.type(), true, "", seen.extra(), comment(rule), List.of()));
      declare(rule.has("items") ? rule.path("items") : rule, name + ".", columns);
    }
  }
}
