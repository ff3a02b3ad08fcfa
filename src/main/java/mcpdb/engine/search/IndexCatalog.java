package mcpdb.engine.search;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.search.Response.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.Texts;
import mcpdb.driver.HarmlessNames;
import mcpdb.json.JsonSlice;
import mcpdb.validation.search.IndexNames;

/** One reading of the indices, aliases and data streams. It needs no cluster privilege. */
final class IndexCatalog {
  /**
   * Of names in one request, whose line holds 4 KB and takes three characters for an encoded byte.
   */
  private static final int MOST_NAME_BYTES = 1200;

  private static final int MOST_NAMES_SHOWN = 10;

  /** Something that can be searched, and the indices behind it. */
  private record Source(
      String name, String kind, List<String> indices, Map<String, String> facts) {}

  private final Cluster cluster;
  private final Lease lease;
  private final CatalogRequest request;
  private final Deferred<IndexGraph> graph;
  private final Map<String, JsonNode> sizes = new HashMap<>();
  private final Map<String, Mapping> mappings = new HashMap<>();

  /** Daily indices repeat the same thousands of fields. */
  private final Map<Column, Column> sharedFields = new HashMap<>();

  private final List<String> notes = new ArrayList<>();

  IndexCatalog(Cluster cluster, Lease lease, CatalogRequest request) {
    this.cluster = cluster;
    this.lease = lease;
    this.request = request;
    graph = new Deferred<>(lease, own -> IndexGraph.read(cluster, own, own.masks().hasRules()));
  }

  /**
   * Adds to {@code harmless} what it learns of the names, which saves their first search a request.
   */
  Catalog read(HarmlessNames<Scope> harmless) {
    List<String> names =
        request.names().stream()
            .map(TableName::toString)
            .filter(name -> IndexNames.isName(name) && !name.contains(":") && !name.startsWith("-"))
            .distinct()
            .toList();
    if (names.isEmpty() && !request.names().isEmpty()) {
      return Catalog.of(List.of(), List.of());
    }
    // As patterns, because a plain name that does not exist fails the whole request.
    String scope =
        names.isEmpty() || bytes(names) > MOST_NAME_BYTES
            ? "*"
            : names.stream()
                .map(name -> name.endsWith("*") ? name : name + "*")
                .collect(joining(","));
    boolean hidden = !names.isEmpty() || request.pattern().startsWith(".");
    boolean fields =
        request.wants(CatalogRequest.Part.COLUMNS) || request.wants(CatalogRequest.Part.DETAILS);
    Deferred<Response> resolved =
        cluster.defer(lease, (hidden ? Api.RESOLVE_HIDDEN : Api.RESOLVE).of(scope));
    Deferred<Response> rows = cluster.defer(lease, Api.INDICES.of(scope));
    Deferred<Response> likely =
        cluster.defer(lease, Api.MAPPINGS.of(scope.equals("*") ? scope : String.join(",", names)));
    Deferred.makeAll(
        lease, fields ? List.of(resolved, likely, rows, graph) : List.of(resolved, rows, graph));
    JsonNode entries = resolved.get().tree();
    IndexGraph.noteHarmless(entries, lease.masks(), harmless);
    List<Source> sources = names.isEmpty() ? sources(entries) : named(names, sources(entries));
    if (!sources.isEmpty()) {
      Response listed = rows.get();
      if (listed.isOk()) {
        listed.tree().forEach(row -> sizes.put(row.path("index").asText(), row));
      } else if (names.isEmpty() && request.parts().isEmpty()) {
        notes.add(
            listed.isForbidden()
                ? "document counts need the monitor privilege"
                : "no document counts: " + listed.reason());
      }
      if (fields) {
        readMappings(likely, sources);
      }
    }
    return Catalog.of(
        sources.stream().sorted(Comparator.comparing(Source::name)).map(this::table).toList(),
        notes);
  }

  private List<Source> sources(JsonNode resolved) {
    List<Source> sources = new ArrayList<>();
    for (JsonNode index : resolved.path("indices")) {
      String name = index.path("name").asText();
      String kind = texts(index, "attributes").contains("closed") ? "closed index" : "index";
      sources.add(new Source(name, kind, List.of(name), fact("aliases", shown(index, "aliases"))));
    }
    resolved
        .path("data_streams")
        .forEach(stream -> sources.add(group(stream, "data stream", "backing_indices")));
    resolved.path("aliases").forEach(alias -> sources.add(group(alias, "alias", "indices")));
    sources.removeIf(source -> graph.get().isHidden(source.name()));
    return sources;
  }

  private List<String> shown(JsonNode entry, String member) {
    return texts(entry, member).stream().filter(name -> !graph.get().isHidden(name)).toList();
  }

  private Source group(JsonNode entry, String kind, String member) {
    List<String> indices = shown(entry, member);
    return new Source(
        entry.path("name").asText(), kind, indices, fact(member.replace('_', ' '), indices));
  }

  /** A pattern that matches something is described as if it were an alias. */
  private static List<Source> named(List<String> names, List<Source> all) {
    List<Source> found =
        new ArrayList<>(all.stream().filter(source -> names.contains(source.name())).toList());
    for (String name : names) {
      List<String> indices =
          all.stream()
              .filter(
                  source ->
                      name.contains("*")
                          && new Glob(name).matches(source.name())
                          && !source.kind().startsWith("closed")
                          && (name.startsWith(".") || !source.name().startsWith(".")))
              .flatMap(source -> source.indices().stream())
              .distinct()
              .toList();
      if (!indices.isEmpty()) {
        found.add(new Source(name, "pattern", indices, fact("indices", indices)));
      }
    }
    return found;
  }

  /** {@code likely} was asked for before the sources were known. What it lacks is asked for now. */
  private void readMappings(Deferred<Response> likely, List<Source> sources) {
    try {
      if (likely.get().isOk()) {
        addMappings(likely.get());
      }
    } catch (Response.Oversized e) {
      // They are read in parts.
    }
    List<Source> left =
        sources.stream()
            .filter(
                source ->
                    source.indices().stream()
                        .anyMatch(index -> mappingsOf(index).findAny().isEmpty()))
            .toList();
    if (!left.isEmpty()) {
      readMappings(left);
    }
  }

  private void addMappings(Response response) {
    Map<String, JsonSlice> byIndex = response.ok().members();
    byIndex.keySet().removeIf(graph.get()::isHidden);
    byIndex.forEach((index, json) -> mappings.computeIfAbsent(index, key -> mapping(key, json)));
  }

  /**
   * By the sources' own names, since an account may have rights on an alias and none on its
   * indices.
   */
  private void readMappings(List<Source> sources) {
    List<String> names = sources.stream().map(Source::name).toList();
    if (sources.size() == 1 || bytes(names) <= MOST_NAME_BYTES) {
      try {
        addMappings(cluster.send(lease, Api.MAPPINGS.of(String.join(",", names))));
        return;
      } catch (Response.Oversized e) {
        List<String> indices = sources.get(0).indices();
        if (sources.size() == 1 && indices.size() <= 1) {
          throw e;
        }
        if (sources.size() == 1) {
          String last = indices.get(indices.size() - 1);
          notes.add(
              "the fields of %s are those of %s alone, as its mappings are too large together"
                  .formatted(names.get(0), last));
          readMappings(List.of(new Source(last, "index", List.of(last), Map.of())));
          return;
        }
      }
    }
    readMappings(sources.subList(0, sources.size() / 2));
    readMappings(sources.subList(sources.size() / 2, sources.size()));
  }

  private Mapping mapping(String index, JsonSlice json) {
    JsonNode mapping = json.tree().path("mappings");
    List<Glob> rules = graph.get().masked(index);
    if (rules.isEmpty()) {
      return Mapping.of(mapping, this::keep);
    }
    MaskedFields masked = new MaskedFields(rules, mapping);
    return Mapping.of(
        mapping, field -> keep(masked.protects(field.name()) ? marked(field) : field));
  }

  /** Without its settings, among which a constant field has its value. */
  private static Column marked(Column field) {
    return new Column(field.name(), field.type(), true, "", "masked", field.comment(), List.of());
  }

  private Optional<Column> keep(Column field) {
    String text = (field.name() + " " + field.comment()).toLowerCase(Locale.ROOT);
    return request.fragments().isEmpty() || request.fragments().stream().anyMatch(text::contains)
        ? Optional.of(sharedFields.computeIfAbsent(field, same -> same))
        : Optional.empty();
  }

  private Table table(Source source) {
    Mapping mapping = Mapping.merge(source.indices().stream().flatMap(this::mappingsOf).toList());
    Map<String, String> statistics = new LinkedHashMap<>(source.facts());
    JsonNode row = row(source.name());
    if (size(row).bytes() >= 0) {
      statistics.put(
          "storage",
          String.join(
              ", ",
              Texts.bytes((double) size(row).bytes()),
              Texts.count(row.path("pri").asLong(), "shard"),
              Texts.count(row.path("rep").asLong(), "replica"),
              row.path("health").asText("")));
    }
    LongSummaryStatistics counts =
        source.indices().stream().mapToLong(index -> size(row(index)).rows()).summaryStatistics();
    return new Table(
        TableName.of(source.name()),
        source.kind(),
        counts.getMin() < 0 ? -1 : counts.getSum(),
        mapping.comment(),
        mapping.fields(),
        List.of(),
        List.of(),
        mapping.properties(),
        statistics);
  }

  /** An alias may stand for a data stream, whose mappings come under its backing indices' names. */
  private Stream<Mapping> mappingsOf(String member) {
    Mapping own = mappings.get(member);
    return own != null
        ? Stream.of(own)
        : mappings.entrySet().stream()
            .filter(entry -> entry.getKey().startsWith(".ds-" + member + "-"))
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue);
  }

  private JsonNode row(String index) {
    return sizes.getOrDefault(index, MissingNode.getInstance());
  }

  /** Of a row of {@link Api#INDICES}. A closed index has no figures. */
  static StoredObject size(JsonNode row) {
    return new StoredObject(
        row.path("index").asText(),
        row.path("store.size").asLong(-1),
        row.path("docs.count").asLong(-1));
  }

  private static int bytes(List<String> names) {
    return names.stream().mapToInt(name -> Texts.utf8Length(name) + 2).sum();
  }

  private static Map<String, String> fact(String label, List<String> names) {
    return names.isEmpty()
        ? Map.of()
        : Map.of(
            label,
            names.size() <= MOST_NAMES_SHOWN
                ? String.join(", ", names)
                : names.size() + ", from " + names.get(0) + " to " + names.get(names.size() - 1));
  }
}
