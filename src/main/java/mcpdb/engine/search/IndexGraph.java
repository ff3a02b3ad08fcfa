package mcpdb.engine.search;

import static mcpdb.engine.search.Response.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Glob;
import mcpdb.driver.HarmlessNames;

/**
 * Which aliases and data streams stand for which indices. A rule may use any name of an index, and
 * then holds under all of them.
 */
final class IndexGraph {
  /** Where the engines and their bundled plugins keep password hashes, keys and tokens. */
  private static final Pattern CREDENTIAL_STORE =
      Pattern.compile(
          "(?:.*:)?\\.(?:security|opendistro_security|opensearch[_-]security|searchguard|kibana_security_session"
              + "|fleet-(?:secrets|enrollment-api-keys|policies)|secrets-inference|connector-secrets"
              + "|plugins-ml-(?:config|connector)|ql-datasources|opensearch-notifications-config)(?:[-_].*)?");

  private final Masks masks;
  private final Map<String, Set<String>> members = new HashMap<>();
  private final Map<String, Set<String>> groups = new HashMap<>();
  private final Set<String> known = new HashSet<>();
  private final Set<String> aliases = new HashSet<>();
  private final Set<String> closed = new HashSet<>();

  private IndexGraph(Masks masks) {
    // A cluster is one database, whether or not a connection gives its name.
    this.masks = masks.onlyIn("");
  }

  /** The whole cluster's if {@code needed}, and otherwise an empty one. */
  static IndexGraph read(Cluster cluster, Lease lease, boolean needed) {
    IndexGraph graph = new IndexGraph(lease.masks());
    if (needed) {
      graph.add(cluster.send(lease, Api.RESOLVE_HIDDEN.of("*")).tree());
    }
    return graph;
  }

  /** Tells the names that the operator hides. It costs a request only if there are such rules. */
  static Predicate<String> hidden(Cluster cluster, Lease lease) {
    return read(cluster, lease, !lease.masks().hidden().isEmpty())::isHidden;
  }

  /** Notes the names in an answer of the resolve API that reach no credential store. */
  static void noteHarmless(JsonNode resolved, Masks masks, HarmlessNames<Scope> harmless) {
    IndexGraph graph = new IndexGraph(masks);
    for (String name : graph.add(resolved)) {
      if (graph.indices(name).anyMatch(graph::isCredentialStore)) {
        harmless.forget(name);
      } else {
        harmless.put(name, Scope.whole(name));
      }
    }
  }

  /** Takes in an answer of the resolve API, and returns the names that it matched. */
  Set<String> add(JsonNode resolved) {
    Set<String> names = new TreeSet<>();
    for (JsonNode kind : resolved) {
      for (JsonNode entry : kind) {
        String name = entry.path("name").asText();
        names.add(name);
        texts(entry, "aliases").forEach(alias -> link(alias, name));
        texts(entry, "indices").forEach(index -> link(name, index));
        texts(entry, "backing_indices").forEach(index -> link(name, index));
        if (entry.has("indices")) {
          aliases.add(name);
        }
        if (texts(entry, "attributes").contains("closed")) {
          closed.add(name);
        }
      }
    }
    known.addAll(names);
    return names;
  }

  private void link(String group, String member) {
    members.computeIfAbsent(group, key -> new TreeSet<>()).add(member);
    groups.computeIfAbsent(member, key -> new TreeSet<>()).add(group);
  }

  Set<String> members(String name) {
    return members.getOrDefault(name, Set.of());
  }

  /** The indices behind a name. */
  Stream<String> indices(String name) {
    return members.containsKey(name)
        ? members(name).stream().flatMap(this::indices)
        : Stream.of(name);
  }

  private Stream<String> names(String index) {
    return Stream.concat(
        Stream.of(index), groups.getOrDefault(index, Set.of()).stream().flatMap(this::names));
  }

  /** The same names in fewer words: each is cut to a pattern that no other known name matches. */
  List<String> abbreviate(Set<String> names) {
    TreeSet<String> others = new TreeSet<>(known);
    others.removeAll(names);
    return names.stream().map(name -> abbreviate(name, others)).distinct().toList();
  }

  private static String abbreviate(String name, NavigableSet<String> others) {
    for (int end = 1; end < name.length(); end++) {
      String start = name.substring(0, end);
      String next = others.ceiling(start);
      if (next == null || !next.startsWith(start)) {
        return start + "*";
      }
    }
    return name;
  }

  boolean isAlias(String name) {
    return aliases.contains(name);
  }

  boolean isClosed(String index) {
    return closed.contains(index);
  }

  /** An alias of nothing but hidden indices is hidden too. */
  boolean isHidden(String name) {
    return indices(name).allMatch(index -> names(index).map(TableName::of).anyMatch(masks::hides));
  }

  boolean isCredentialStore(String name) {
    return indices(name)
        .allMatch(index -> names(index).anyMatch(CREDENTIAL_STORE.asMatchPredicate()));
  }

  /** The globs of the fields that are masked in any index behind this name. */
  List<Glob> masked(String name) {
    return indices(name)
        .flatMap(this::names)
        .flatMap(each -> masks.columnsOf(TableName.of(each)).stream())
        .distinct()
        .toList();
  }
}
