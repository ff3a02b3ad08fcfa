package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;

/**
 * Finds the uses of fields that the engine answers with nothing, and not with an error.
 *
 * @param listsAll whether to ask for every field at once, which a hint needs
 */
record FieldCheck(Search search, Lease lease, boolean listsAll) {
  private static final int MOST_FIELDS = 20;
  private static final int MOST_MISTAKES = 3;

  /** Types under which any key may be queried. */
  private static final Set<String> OPEN_TYPES =
      Set.of("flattened", "flat_object", "rank_features", "sparse_vector", "join");

  List<String> mistakes() {
    List<Clause> clauses =
        Clause.in(search.body()).stream()
            .filter(clause -> clause.field().matches("[^_*,][^*,]*"))
            .filter(clause -> lineage(clause.field()).stream().noneMatch(this::isComputed))
            .distinct()
            .limit(MOST_FIELDS)
            .toList();
    try {
      return clauses.isEmpty() ? List.of() : mistakes(clauses);
    } catch (ToolException e) {
      // The search's own answer stands without these remarks.
      return List.of();
    }
  }

  private boolean isComputed(String field) {
    JsonNode body = search.body().tree();
    return body.path("runtime_mappings").has(field) || body.path("derived").has(field);
  }

  private List<String> mistakes(List<Clause> clauses) {
    Set<String> names = new LinkedHashSet<>();
    clauses.forEach(clause -> names.addAll(lineage(clause.field())));
    JsonNode types = types(listsAll ? "*" : String.join(",", names));
    List<String> mistakes = new ArrayList<>();
    Set<String> unmapped = new LinkedHashSet<>();
    for (Clause clause : clauses) {
      String field = clause.field();
      Optional<String> path = ancestor(field, types, Set.of("nested"));
      if (!types.has(field)) {
        if (ancestor(field, types, OPEN_TYPES).isEmpty()) {
          unmapped.add(field);
        }
      } else if (!clause.nested() && path.isPresent()) {
        mistakes.add(field + " needs a nested query or aggregation with path " + path.get());
      } else if (clause.kind().matches("terms?")
          && types.path(field).has("text")
          && clause.value().matches("(?s).*[\\p{Lu}\\s@-].*")) {
        mistakes.add(
            "%s is analysed text, in which %s finds only single tokens: use match, or a keyword field"
                .formatted(field, clause.kind()));
      }
    }
    List<String> all = unmapped.isEmpty() ? List.of() : names(listsAll ? types : types("*"));
    return Stream.concat(unmapped.stream().map(field -> notMapped(field, all)), mistakes.stream())
        .distinct()
        .limit(MOST_MISTAKES)
        .toList();
  }

  private String notMapped(String field, List<String> all) {
    String hint = CloseNames.hint(field, all);
    return ("the field " + field + " is not mapped in " + search.index() + ". " + hint).strip();
  }

  private static List<String> names(JsonNode types) {
    return types
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(name -> !name.startsWith("_"))
        .sorted()
        .toList();
  }

  private static Optional<String> ancestor(String field, JsonNode types, Set<String> wanted) {
    return lineage(field).stream()
        .filter(name -> !name.equals(field) && wanted.stream().anyMatch(types.path(name)::has))
        .findFirst();
  }

  /** For each field, an object keyed by its types. */
  private JsonNode types(String fields) {
    Api.Read read = Api.FIELDS.of(search.scope().target(), fields);
    return search.cluster().send(lease, read).tree().path("fields");
  }

  /** a, a.b and a.b.c for a.b.c. */
  static List<String> lineage(String field) {
    List<String> names = new ArrayList<>();
    for (int dot = field.indexOf('.', 1); dot > 0; dot = field.indexOf('.', dot + 1)) {
      names.add(field.substring(0, dot));
    }
    names.add(field);
    return names;
  }
}
