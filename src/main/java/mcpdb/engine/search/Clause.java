package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mcpdb.domain.text.Texts;
import mcpdb.validation.search.SearchBody;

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
          Texts.words(
              """
              term terms terms_set match match_phrase match_phrase_prefix match_bool_prefix
              prefix wildcard regexp fuzzy range intervals span_term"""));

  /** Members that hold users' own data, in which no name means anything. */
  private static final Set<String> DATA = Set.of("params", "meta", "document", "documents", "doc");

  static final String SCRIPT = "script";

  /** Those in the query, the filter and the aggregations. A script query has an empty field. */
  static List<Clause> in(SearchBody body) {
    List<Clause> found = new ArrayList<>();
    for (String part : List.of("query", "post_filter", "knn", "aggs", "aggregations")) {
      walk(part, body.tree().path(part), false, found);
    }
    return found;
  }

  private static void walk(String kind, JsonNode value, boolean nested, List<Clause> found) {
    boolean keyed = KEYED_BY_FIELD.contains(kind);
    if (value.isArray()) {
      value.forEach(element -> walk(kind, element, nested, found));
    } else if (value.path("field").isTextual() && (!keyed || kind.matches("terms|range"))) {
      found.add(new Clause(kind, value.path("field").asText(), "", nested));
    } else if (keyed && !value.has(SCRIPT)) {
      value.forEachEntry(
          (field, operand) -> {
            if (!field.matches("boost|_name|value_type")) {
              String text = Mapping.text(operand.has("value") ? operand.path("value") : operand);
              found.add(new Clause(kind, field, text, nested));
            }
          });
    } else if (kind.equals(SCRIPT) && value.has(SCRIPT)) {
      found.add(new Clause(SCRIPT, "", "", nested));
    } else {
      for (JsonNode field : value.path("fields")) {
        found.add(new Clause(kind, field.asText().replaceFirst("\\^.*", ""), "", nested));
      }
      value.forEachEntry(
          (name, member) -> {
            if (!DATA.contains(name)) {
              walk(name, member, nested || value.has("nested"), found);
            }
          });
    }
  }
}
