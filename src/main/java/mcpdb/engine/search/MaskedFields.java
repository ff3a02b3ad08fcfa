package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.text.Glob;

/**
 * The fields of one index that rules mask, and those into which its mapping carries their values.
 */
final class MaskedFields {
  /** The engine's own copies of a document's values. */
  private static final List<String> COPIES =
      List.of("_source", "_ignored_source", "_recovery_source", "_inference_fields", "_tsid");

  /** Types that index whatever is below them as one field. */
  private static final Set<String> OPEN_TYPES =
      Set.of("flattened", "flat_object", "rank_features", "sparse_vector", "percolator");

  private record Flow(String from, String to) {}

  private final List<Glob> globs = new ArrayList<>();
  private final List<Flow> flows = new ArrayList<>();
  private final Set<String> mapped = new HashSet<>(List.of("_id", "_routing"));

  private final Set<String> objects = new HashSet<>();

  /** Masked wherever they show. */
  private final Set<String> whole = new HashSet<>(COPIES);

  /** Also those whose indexed form holds masked values, though their source need not. */
  private final Set<String> indexed = new HashSet<>();

  private final Set<String> computed = new HashSet<>();

  MaskedFields(List<Glob> rules, JsonNode mapping) {
    rules.forEach(rule -> globs.addAll(List.of(rule, new Glob(rule.pattern() + ".*"))));
    List<Flow> same = new ArrayList<>();
    for (String kind : List.of("properties", "runtime", "derived")) {
      read("", mapping.path(kind), !kind.equals("properties"), same);
    }
    mapped.stream().filter(this::matchesRule).forEach(whole::add);
    spread(whole, same);
    indexed.addAll(whole);
    flows.addAll(same);
    spread(indexed, flows);
  }

  /** {@code same} gets the pairs of names for one value, in both directions. */
  private void read(String prefix, JsonNode definitions, boolean atRunTime, List<Flow> same) {
    definitions.forEachEntry(
        (key, field) -> {
          String name = prefix + key;
          String type = field.path("type").asText("object");
          mapped.add(name);
          List<String> twins = new ArrayList<>();
          field.path("fields").fieldNames().forEachRemaining(sub -> twins.add(name + "." + sub));
          if (type.equals("alias")) {
            twins.add(field.path("path").asText());
          }
          twins.forEach(twin -> same.addAll(List.of(new Flow(name, twin), new Flow(twin, name))));
          JsonNode copies = field.path("copy_to");
          (copies.isTextual() ? Stream.of(copies) : copies.valueStream())
              .forEach(copy -> flows.add(new Flow(name, copy.asText())));
          field
              .path("contexts")
              .findValuesAsText("path")
              .forEach(from -> flows.add(new Flow(from, name)));
          if (field.has("script") || type.equals("lookup")) {
            indexed.add(name);
          }
          if (type.matches("object|nested|passthrough")) {
            objects.add(name);
          } else if (masksBelow(name, OPEN_TYPES.contains(type))) {
            indexed.add(name);
          }
          if (atRunTime && (indexed.contains(name) || matchesRule(name))) {
            computed.add(name);
          }
          if (type.equals("passthrough")) {
            field
                .path("properties")
                .fieldNames()
                .forEachRemaining(sub -> flows.add(new Flow(name + "." + sub, sub)));
          }
          read(name + ".", field.path("properties"), atRunTime, same);
          read(name + ".", field.path("fields"), atRunTime, same);
        });
  }

  /** Under an {@code open} field any key may exist, so there a wildcard is enough. */
  private boolean masksBelow(String field, boolean open) {
    String below = field.toLowerCase(Locale.ROOT) + ".";
    for (Glob glob : globs) {
      String start = glob.pattern().toLowerCase(Locale.ROOT).split("[*?]", -1)[0];
      if (start.startsWith(below)
          || (open && start.length() < glob.pattern().length() && below.startsWith(start))) {
        return true;
      }
    }
    return false;
  }

  private static void spread(Set<String> fields, List<Flow> flows) {
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Flow flow : flows) {
        grew |= isWithin(flow.from(), fields) && fields.add(flow.to());
      }
    }
  }

  private static boolean isWithin(String path, Set<String> fields) {
    return FieldCheck.lineage(path).stream().anyMatch(fields::contains);
  }

  private boolean matchesRule(String path) {
    return globs.stream().anyMatch(glob -> glob.matches(path));
  }

  /** For a path in a document's source, which need not be mapped. */
  boolean masksSource(String path) {
    return matchesRule(path) || isWithin(path, whole);
  }

  /** For a value that comes from the index: a fetched field or a highlight. */
  boolean masksFetched(String path) {
    return matchesRule(path) || isWithin(path, indexed);
  }

  /** Whether the name or pattern reaches masked values when it is queried, sorted or aggregated. */
  boolean protects(String field) {
    return reaches(field, indexed);
  }

  /** Whether this is a mapped field that is no object, and holds nothing masked. */
  boolean isPlain(String path) {
    return mapped.contains(path) && !masksFetched(path) && !objects.contains(path);
  }

  /** Whether fetching it runs a script or a parser over masked values, whose errors quote them. */
  boolean computes(String field) {
    return reaches(field, computed);
  }

  private static boolean reaches(String field, Set<String> fields) {
    Glob pattern = new Glob(field);
    return isWithin(field, fields)
        || (field.contains("*")
            && fields.stream().anyMatch(name -> !COPIES.contains(name) && pattern.matches(name)));
  }
}
