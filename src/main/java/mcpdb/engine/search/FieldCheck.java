package mcpdb.engine.search;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;
import mcpdb.json.Json;

/** Finds the uses of fields that the engine answers with nothing, and not with an error. */
record FieldCheck(Search search) {
  private static final int MOST_FIELDS = 20;
  private static final int MOST_MISTAKES = 3;

  /** Types under which any key may be queried. */
  private static final Set<String> OPEN_TYPES =
      Set.of("flattened", "flat_object", "rank_features", "sparse_vector", "join");

  List<String> mistakes() {
    Map<String, Object> body = search.body().tree();
    List<Clause> clauses =
        Clause.in(search.body()).stream()
            .filter(clause -> clause.field().matches("[^_*,][^*,]*"))
            .filter(
                clause ->
                    lineage(clause.field()).stream()
                        .allMatch(
                            name ->
                                Json.at(body, "runtime_mappings", name) == null
                                    && Json.at(body, "derived", name) == null))
            .distinct()
            .limit(MOST_FIELDS)
            .toList();
    if (clauses.isEmpty()) {
      return List.of();
    }
    try {
      Map<String, Object> types =
          types(
              clauses.stream()
                  .flatMap(clause -> lineage(clause.field()).stream())
                  .distinct()
                  .collect(joining(",")));
      List<String> mistakes = new ArrayList<>();
      Set<String> unmapped = new LinkedHashSet<>();
      for (Clause clause : clauses) {
        String field = clause.field();
        Function<Set<String>, Optional<String>> ancestor =
            wanted ->
                lineage(field).stream()
                    .filter(
                        name ->
                            !name.equals(field)
                                && !Collections.disjoint(
                                    Json.map(types.get(name)).keySet(), wanted))
                    .findFirst();
        if (!types.containsKey(field)) {
          if (ancestor.apply(OPEN_TYPES).isEmpty()) {
            unmapped.add(field);
          }
        } else if (!clause.nested() && ancestor.apply(Set.of("nested")).isPresent()) {
          mistakes.add(
              field
                  + " needs a nested query or aggregation with path "
                  + ancestor.apply(Set.of("nested")).get());
        } else if (clause.kind().matches("terms?")
            && Json.at(types, field, "text") != null
            && clause.value().matches("(?s).*[\\p{Lu}\\s@-].*")) {
          mistakes.add(
              field
                  + " is analysed text, in which "
                  + clause.kind()
                  + " finds only single tokens: use match, or a keyword field");
        }
      }
      Set<String> all = unmapped.isEmpty() ? Set.of() : new TreeSet<>(types("*").keySet());
      return Stream.concat(
              unmapped.stream()
                  .map(
                      field ->
                          ("the field "
                                  + field
                                  + " is not mapped in "
                                  + search.index()
                                  + ". "
                                  + CloseNames.hint(
                                      field,
                                      all.stream().filter(name -> !name.startsWith("_")).toList()))
                              .strip()),
              mistakes.stream())
          .distinct()
          .limit(MOST_MISTAKES)
          .toList();
    } catch (ToolException e) {
      // The search's own answer stands without these remarks.
      return List.of();
    }
  }

  /** For each field, an object keyed by its types. */
  private Map<String, Object> types(String fields) {
    return Json.map(
        search
            .cluster()
            .send(search.lease(), Api.FIELDS.of(search.index(), fields))
            .tree()
            .get("fields"));
  }

  /** a, a.b and a.b.c for a.b.c. */
  private static List<String> lineage(String field) {
    List<String> names = new ArrayList<>();
    for (int dot = field.indexOf('.', 1); dot > 0; dot = field.indexOf('.', dot + 1)) {
      names.add(field.substring(0, dot));
    }
    names.add(field);
    return names;
  }
}
