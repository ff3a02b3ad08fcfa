package mcpdb.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.json.Json;
import mcpdb.validation.search.SearchBody;
import org.jspecify.annotations.Nullable;

/**
 * One use of a field in a search body.
 *
 * @param kind the query or aggregation that uses it
 * @param value what a query compares it with; empty otherwise
 * @param nested whether it stands inside a nested query or aggregation
 */
record Clause(String kind, String field, String value, boolean nested) {
  /** Queries of the form {@code {"kind":{"field":value}}}. */
  private static final Set<String> KEYED_BY_FIELD =
      Set.of(
          "term",
          "terms",
          "terms_set",
          "match",
          "match_phrase",
          "match_phrase_prefix",
          "match_bool_prefix",
          "prefix",
          "wildcard",
          "regexp",
          "fuzzy",
          "range",
          "intervals",
          "span_term");

  /** Members that hold users' own data, in which no name means anything. */
  private static final Set<String> DATA = Set.of("params", "meta", "document", "documents", "doc");

  static final String SCRIPT = "script";

  /** Those in the query, the filter and the aggregations. A script query has an empty field. */
  static List<Clause> in(SearchBody body) {
    List<Clause> found = new ArrayList<>();
    for (String part : List.of("query", "post_filter", "knn", "aggs", "aggregations")) {
      walk(part, body.tree().get(part), false, found);
    }
    return found;
  }

  private static void walk(
      String kind, @Nullable Object value, boolean nested, List<Clause> found) {
    Json.list(value).forEach(element -> walk(kind, element, nested, found));
    Map<String, Object> object = Json.map(value);
    if (object.get("field") instanceof String field
        && !(KEYED_BY_FIELD.contains(kind) && !kind.equals("terms") && !kind.equals("range"))) {
      found.add(new Clause(kind, field, "", nested));
    } else if (KEYED_BY_FIELD.contains(kind) && !object.containsKey(SCRIPT)) {
      object.forEach(
          (field, operand) -> {
            if (!field.equals("boost") && !field.equals("_name") && !field.equals("value_type")) {
              found.add(
                  new Clause(
                      kind,
                      field,
                      Json.text(Json.map(operand).getOrDefault("value", operand)),
                      nested));
            }
          });
    } else if (kind.equals(SCRIPT) && object.containsKey(SCRIPT)) {
      found.add(new Clause(SCRIPT, "", "", nested));
    } else {
      for (Object field : Json.list(object.get("fields"))) {
        found.add(new Clause(kind, Json.text(field).replaceFirst("\\^.*", ""), "", nested));
      }
      boolean inside = nested || object.containsKey("nested");
      object.forEach(
          (name, member) -> {
            if (!DATA.contains(name)) {
              walk(name, member, inside, found);
            }
          });
    }
  }
}
