package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.Documents.names;
import static mcpdb.engine.mongodb.Documents.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.catalog.Index;

/** Reads the entries of listIndexes. */
final class IndexSpecs {
  /** Index options that are shown elsewhere, or that say nothing about what the index does. */
  private static final Set<String> UNTOLD =
      Set.of(
          "v",
          "key",
          "name",
          "ns",
          "unique",
          "background",
          "partialFilterExpression",
          "weights",
          "textIndexVersion",
          "2dsphereIndexVersion",
          "language_override");

  private IndexSpecs() {}

  static Index read(JsonNode spec) {
    List<Index.Key> keys = new ArrayList<>();
    Set<String> methods = new LinkedHashSet<>();
    for (Map.Entry<String, JsonNode> key : spec.path("key").properties()) {
      String field = key.getKey();
      if (key.getValue().isTextual() || field.endsWith("$**")) {
        methods.add(key.getValue().isTextual() ? key.getValue().asText() : "wildcard");
      }
      // A text index lists two fields of its own in place of those that it covers.
      if (field.equals("_fts")) {
        names(spec.path("weights")).forEach(covered -> keys.add(new Index.Key(covered, false)));
      } else if (!field.equals("_ftsx")) {
        keys.add(new Index.Key(field, key.getValue().asDouble() < 0));
      }
    }
    String name = spec.path("name").asText();
    boolean unique = spec.path("unique").asDouble() > 0;
    // A TTL index deletes documents, so it is needed even if nothing reads it.
    return new Index(
        name,
        keys,
        name.equals("_id_") ? Index.Kind.PRIMARY : unique ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
        String.join(" ", methods),
        text(spec.path("partialFilterExpression")),
        names(spec)
            .filter(option -> !UNTOLD.contains(option) && !text(spec.path(option)).equals("false"))
            .sorted()
            .map(option -> option(option, spec.path(option)))
            .collect(joining(" ")),
        spec.has("expireAfterSeconds"),
        true);
  }

  private static String option(String name, JsonNode value) {
    if (name.equals("collation")) {
      return collation(text(value.path("locale")), text(value.path("strength")));
    }
    return value.isBoolean() ? name : name + "=" + text(value);
  }

  static String collation(String locale, String strength) {
    return "collation=" + locale + "/" + strength;
  }
}
