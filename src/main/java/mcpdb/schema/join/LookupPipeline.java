package mcpdb.schema.join;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.json.Json;

/** Joins as a pipeline of {@code $lookup} and {@code $unwind}, to run on the first collection. */
public final class LookupPipeline implements JoinSyntax {
  @Override
  public List<String> clause(Table first, List<Step> steps) {
    Set<String> taken =
        first.columns().stream().map(Column::name).collect(toCollection(HashSet::new));
    Map<TableName, String> paths = new HashMap<>(Map.of(first.name(), ""));
    Set<String> unwound = new HashSet<>();
    List<String> stages = new ArrayList<>();
    for (Step step : steps) {
      Link link = step.link();
      String at = requireNonNull(paths.get(step.present().name()));
      String as = step.added().name().name().replaceAll("[.$]", "_");
      while (!taken.add(as)) {
        as += "_doc";
      }
      paths.putIfAbsent(step.added().name(), as + ".");
      // Unwound first, each element keeps its own partner.
      for (String array : step.toParent() ? arraysAround(link) : List.<String>of()) {
        if (unwound.add(at + array)) {
          stages.add(stage("$unwind", "$" + at + array));
        }
      }
      if (!step.kinds().isEmpty() && step.toParent()) {
        stages.add(stage("$match", Map.of(at + link.typeColumn(), Map.of("$in", step.kinds()))));
      }
      String local = at + (step.toParent() ? link.column() : link.parentColumn());
      if (link.needsConversion()) {
        stages.add(
            stage(
                "$set",
                Map.of(
                    as,
                    step.toParent()
                        ? toKey(link, "$" + local)
                        : List.of("$" + local, Map.of("$toString", "$" + local)))));
        local = as;
      }
      stages.add(
          lookup(step.added(), local, step.toParent() ? link.parentColumn() : link.column(), as));
      stages.add(stage("$unwind", "$" + as));
      // A document is found if any of its elements matches, so the others must go.
      List<String> arrays =
          step.toParent()
              ? List.of()
              : arraysAround(link).stream().filter(array -> !array.equals(link.column())).toList();
      for (String array : arrays) {
        unwound.add(as + "." + array);
        stages.add(stage("$unwind", "$" + as + "." + array));
      }
      if (!arrays.isEmpty()) {
        String held = "$" + as + "." + link.column();
        String key = "$" + at + link.parentColumn();
        Object values =
            arraysAround(link).contains(link.column())
                ? Map.of("$cond", List.of(Map.of("$isArray", held), held, List.of(held)))
                : List.of(held);
        stages.add(
            stage(
                "$match",
                Map.of(
                    "$expr",
                    link.needsConversion()
                        ? Map.of(
                            "$or",
                            List.of(
                                Map.of("$in", List.of(key, values)),
                                Map.of("$in", List.of(Map.of("$toString", key), values))))
                        : Map.of("$in", List.of(key, values)))));
      }
      if (!step.kinds().isEmpty() && !step.toParent()) {
        stages.add(
            stage("$match", Map.of(as + "." + link.typeColumn(), Map.of("$in", step.kinds()))));
      }
    }
    return Stream.concat(
            Stream.of(comment("aggregate on " + first.name())),
            ("[" + String.join(",\n", stages) + "]").lines())
        .toList();
  }

  /** The arrays that hold the link's field or are that field, outermost first. */
  public static List<String> arraysAround(Link link) {
    return link.child().columns().stream()
        .filter(
            field ->
                field.type().contains("array")
                    && (link.column() + ".").startsWith(field.name() + "."))
        .map(Column::name)
        .toList();
  }

  /** An expression that leaves a value as it is where it is no key's text. */
  public static Object toKey(Link link, String value) {
    return Map.of(
        "$convert",
        new TreeMap<>(
            Map.of(
                "input",
                value,
                "to",
                link.hasNumericKey() ? "long" : "objectId",
                "onError",
                value)));
  }

  public static String lookup(Table from, String localField, String foreignField, String as) {
    Map<String, String> lookup = new LinkedHashMap<>();
    lookup.put("from", from.name().name());
    lookup.put("localField", localField);
    lookup.put("foreignField", foreignField);
    lookup.put("as", as);
    return stage("$lookup", lookup);
  }

  public static String stage(String name, Object value) {
    return Json.write(Map.of(name, value));
  }

  @Override
  public String comment(String text) {
    return "// " + text;
  }

  @Override
  public String keepUnmatched(String tables) {
    return "unwind " + tables + " with preserveNullAndEmptyArrays";
  }
}
