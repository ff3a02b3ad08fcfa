package mcpdb.engine.search;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.validation.search.IndexNames;
import org.jspecify.annotations.Nullable;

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
  private final Map<String, Object> sizes = new HashMap<>();
  private final Map<String, Mapping> mappings = new HashMap<>();

  /** Daily indices repeat the same thousands of fields. */
  private final Map<Column, Column> sharedFields = new HashMap<>();

  private final List<String> notes = new ArrayList<>();

  IndexCatalog(Cluster cluster, Lease lease, CatalogRequest request) {
    this.cluster = cluster;
    this.lease = lease;
    this.request = request;
  }

  Catalog read() {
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
    List<Source> sources =
        sources(cluster.send(lease, (hidden ? Api.RESOLVE_HIDDEN : Api.RESOLVE).of(scope)).tree());
    if (!names.isEmpty()) {
      sources = named(names, sources);
    }
    if (!sources.isEmpty()) {
      Response listed = cluster.send(lease, Api.INDICES.of(scope));
      if (listed.isOk()) {
        Json.list(listed.body().tree())
            .forEach(row -> sizes.put(Json.text(Json.at(row, "index")), row));
      } else if (names.isEmpty() && request.parts().isEmpty()) {
        notes.add(
            listed.isForbidden()
                ? "document counts need the monitor privilege"
                : "no document counts: " + listed.reason());
      }
      if (request.wants(CatalogRequest.Part.COLUMNS)
          || request.wants(CatalogRequest.Part.DETAILS)) {
        readMappings(sources);
      }
    }
    return Catalog.of(
        sources.stream().sorted(Comparator.comparing(Source::name)).map(this::table).toList(),
        notes);
  }

  private static List<Source> sources(Map<String, Object> resolved) {
    List<Source> sources = new ArrayList<>();
    for (Object index : Json.list(resolved.get("indices"))) {
      String name = Json.text(Json.at(index, "name"));
      sources.add(
          new Source(
              name,
              texts(index, "attributes").contains("closed") ? "closed index" : "index",
              List.of(name),
              fact("aliases", texts(index, "aliases"))));
    }
    for (Object stream : Json.list(resolved.get("data_streams"))) {
      sources.add(
          new Source(
              Json.text(Json.at(stream, "name")),
              "data stream",
              texts(stream, "backing_indices"),
              fact("backing indices", texts(stream, "backing_indices"))));
    }
    for (Object alias : Json.list(resolved.get("aliases"))) {
      sources.add(
          new Source(
              Json.text(Json.at(alias, "name")),
              "alias",
              texts(alias, "indices"),
              fact("indices", texts(alias, "indices"))));
    }
    return sources;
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

  /**
   * By the sources' own names, since an account may have rights on an alias and none on its
   * indices.
   */
  private void readMappings(List<Source> sources) {
    List<String> names = sources.stream().map(Source::name).toList();
    if (sources.size() == 1 || bytes(names) <= MOST_NAME_BYTES) {
      try {
        cluster
            .send(lease, Api.MAPPINGS.of(String.join(",", names)))
            .ok()
            .each(
                (index, json) -> {
                  mappings.computeIfAbsent(
                      index, key -> Mapping.of(Json.map(json.get("mappings").tree()), this::keep));
                  return true;
                });
        return;
      } catch (Receiver.Oversized e) {
        List<String> indices = sources.get(0).indices();
        if (sources.size() == 1 && indices.size() <= 1) {
          throw e;
        }
        if (sources.size() == 1) {
          String last = indices.get(indices.size() - 1);
          notes.add(
              "the fields of "
                  + names.get(0)
                  + " are those of "
                  + last
                  + " alone, as its mappings are too large together");
          readMappings(List.of(new Source(last, "index", List.of(last), Map.of())));
          return;
        }
      }
    }
    readMappings(sources.subList(0, sources.size() / 2));
    readMappings(sources.subList(sources.size() / 2, sources.size()));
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
    Object row = sizes.get(source.name());
    if (row != null && figure(row, "store.size") >= 0) {
      statistics.put(
          "storage",
          Texts.bytes((double) figure(row, "store.size"))
              + ", "
              + Texts.count(figure(row, "pri"), "shard")
              + ", "
              + Texts.count(figure(row, "rep"), "replica")
              + ", "
              + Json.text(Json.at(row, "health")));
    }
    long[] counts =
        source.indices().stream()
            .mapToLong(index -> figure(sizes.get(index), "docs.count"))
            .toArray();
    long documents =
        Arrays.stream(counts).anyMatch(count -> count < 0) ? -1 : Arrays.stream(counts).sum();
    return new Table(
        TableName.of(source.name()),
        source.kind(),
        documents,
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

  /** The cat APIs give numbers as strings. Negative when there is none. */
  static long figure(@Nullable Object row, String column) {
    String text = Json.text(Json.at(row, column));
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
  }

  private static int bytes(List<String> names) {
    return names.stream().mapToInt(name -> Texts.utf8Length(name) + 2).sum();
  }

  private static List<String> texts(Object entry, String member) {
    return Json.list(Json.at(entry, member)).stream().map(Json::text).toList();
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
