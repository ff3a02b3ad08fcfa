package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.driver.HarmlessNames;
import mcpdb.json.JsonSlice;
import mcpdb.validation.search.IndexNames;
import mcpdb.validation.search.SearchBody;

/**
 * What a search may read of the indices that it names. Hidden indices and credential stores are
 * never sent to the server, so no part of a body can reach them.
 *
 * @param target the names to send
 * @param masked for each index that has masks
 */
record Scope(String target, Map<String, MaskedFields> masked, List<String> notes) {
  /** A request line holds 4 KB by default. */
  private static final int MOST_LISTED = 3000;

  /** Throws what a search of {@code expression} with this body is refused with. */
  static Scope of(
      Cluster cluster,
      Lease lease,
      String expression,
      SearchBody body,
      HarmlessNames<Scope> harmless) {
    Resolver resolver = Resolver.of(cluster, lease, harmless);
    Scope scope = resolver.scope(expression);
    Map<String, Scope> others = new HashMap<>();
    new BodyCheck(
            scope,
            lease.masks().hasRules(),
            name -> others.computeIfAbsent(IndexNames.check(name), resolver::scope))
        .check(body.tree());
    return scope;
  }

  /** Judges a name again that was found to be harmless. */
  static Scope renew(
      Cluster cluster, Lease lease, String expression, HarmlessNames<Scope> harmless) {
    harmless.forget(expression);
    return Resolver.of(cluster, lease, harmless).scope(expression);
  }

  /** Of names that can be sent as they are. */
  static Scope whole(String expression) {
    return new Scope(expression, Map.of(), List.of());
  }

  /** Whether a use of this field, or of the fields that this pattern matches, is refused. */
  boolean protects(String field) {
    return masked.values().stream().anyMatch(fields -> fields.protects(field));
  }

  /**
   * {@code harmless} holds the expressions that reach no credential store. Rules are never judged
   * from memory.
   */
  private record Resolver(
      Cluster cluster, Lease lease, IndexGraph graph, HarmlessNames<Scope> harmless) {
    static Resolver of(Cluster cluster, Lease lease, HarmlessNames<Scope> harmless) {
      return new Resolver(
          cluster, lease, IndexGraph.read(cluster, lease, lease.masks().hasRules()), harmless);
    }

    Scope scope(String expression) {
      Optional<Scope> known = harmless.get(expression);
      if (known.isPresent() && !lease.masks().hasRules()) {
        return known.get();
      }
      List<String> parts = List.of(expression.split(",", -1));
      // The search and resolve APIs apply exclusions differently, so none is relied on.
      List<String> wanted = parts.stream().filter(part -> !part.startsWith("-")).toList();
      wanted.forEach(this::checkName);
      if (parts.get(0).startsWith("-")) {
        throw ToolException.invalid("an exclusion must follow a pattern, as in logs-*,-logs-old.");
      }
      Set<String> names = resolve(wanted);
      List<String> indices = names.stream().flatMap(graph::indices).toList();
      boolean stores = indices.stream().anyMatch(graph::isCredentialStore);
      if (!stores && !names.isEmpty()) {
        harmless.put(expression, whole(expression));
      }
      String target = expression;
      if (stores || indices.stream().anyMatch(graph::isHidden)) {
        wanted.forEach(this::checkName);
        for (String part : wanted) {
          if (!part.matches("<.*|.*\\*.*") && !names.contains(part)) {
            throw Response.unknownIndex(part);
          }
        }
        names = readable(wanted.equals(parts) ? names : resolve(parts));
        if (names.isEmpty()) {
          throw stores ? credentials(expression) : Response.unknownIndex(expression);
        }
        target = list(names, expression);
      }
      Scope scope =
          new Scope(
              target,
              masked(target, names),
              stores ? List.of("the engine's credential stores are left out") : List.of());
      if (!scope.masked().isEmpty()) {
        for (String name : names) {
          aliasDefinitions(name, names).forEach(alias -> checkFilter(name, alias, scope));
        }
      }
      return scope;
    }

    private String list(Set<String> names, String expression) {
      String whole = String.join(",", names);
      if (whole.length() <= MOST_LISTED) {
        return whole;
      }
      List<String> patterns = graph.abbreviate(names);
      String brief = String.join(",", patterns);
      if (brief.length() > MOST_LISTED || !resolve(patterns).equals(names)) {
        throw ToolException.refused(
            expression + " covers too many indices to search at once. Use a narrower pattern.");
      }
      return brief;
    }

    /** A plan would show the values in an alias's filter. */
    private static void checkFilter(String name, JsonNode alias, Scope scope) {
      try {
        new BodyCheck(scope, true, other -> scope).check(alias);
      } catch (ToolException e) {
        throw ToolException.refused(
            "the alias "
                + name
                + " filters on masked values. Search its indices by name; describe_table lists them.");
      }
    }

    private void checkName(String name) {
      if (lease.masks().hasRules() && name.matches("[^<]*:.*")) {
        throw ToolException.refused(
            "the operator's rules cannot be checked on a remote cluster. Search local indices.");
      }
      if (!name.contains("*") && graph.isHidden(name)) {
        throw Response.unknownIndex(name);
      }
      if (graph.isCredentialStore(name)) {
        throw credentials(name);
      }
    }

    private static ToolException credentials(String name) {
      return ToolException.refused(
          name + " holds the engine's own credentials, and is never read. Search another index.");
    }

    private Set<String> resolve(List<String> parts) {
      Response response = cluster.send(lease, Api.RESOLVE_OPEN.of(String.join(",", parts)));
      // A server before 7.9, or an account that may only search, is judged by the names alone.
      if (Set.of(400, 403, 405).contains(response.status())
          && !lease.masks().hasRules()
          && parts.stream().noneMatch(part -> part.matches("\\..*\\*.*"))) {
        return Set.copyOf(parts);
      }
      // A proxy may serve nothing but searches.
      if (response.status() == 404
          && !response.isUnknownIndex()
          && parts.size() == 1
          && !lease.masks().hasRules()) {
        return Set.of();
      }
      return graph.add(response.tree());
    }

    /**
     * A name that covers both kinds of index gives way to those of its members that may be read.
     */
    private Set<String> readable(Set<String> names) {
      Predicate<String> barred = name -> graph.isHidden(name) || graph.isCredentialStore(name);
      Set<String> kept = new TreeSet<>();
      for (String name : names) {
        if (graph.indices(name).noneMatch(barred)) {
          kept.add(name);
        } else if (!graph.indices(name).allMatch(barred)) {
          if (aliasDefinitions(name, names).stream()
              .anyMatch(alias -> alias.has("filter") || alias.has("search_routing"))) {
            throw ToolException.refused(
                "the alias %s has a filter or routing that cannot be kept under the operator's rules. Search its indices by name; describe_table lists them."
                    .formatted(name));
          }
          kept.addAll(readable(graph.members(name)));
        }
      }
      return kept;
    }

    /** One for each of an alias's indices. None counts if they are all searched by name as well. */
    private List<JsonNode> aliasDefinitions(String name, Set<String> searched) {
      if (!graph.isAlias(name) || graph.indices(name).allMatch(searched::contains)) {
        return List.of();
      }
      return cluster
          .send(lease, Api.ALIASES.of(name))
          .ok()
          .trees()
          .map(index -> index.path("aliases").path(name))
          .filter(JsonNode::isObject)
          .toList();
    }

    private Map<String, MaskedFields> masked(String target, Set<String> names) {
      List<String> indices =
          names.stream()
              .flatMap(graph::indices)
              .distinct()
              .filter(index -> !graph.isClosed(index) && !graph.masked(index).isEmpty())
              .toList();
      if (indices.isEmpty()) {
        return Map.of();
      }
      Map<String, JsonSlice> mappings =
          cluster.send(lease, Api.MAPPINGS.of(target.replaceAll(",-[^,]*", ""))).ok().members();
      Map<String, MaskedFields> masked = new HashMap<>();
      for (String index : indices) {
        JsonSlice mapping = mappings.get(index);
        if (mapping != null) {
          masked.put(index, new MaskedFields(graph.masked(index), mapping.get("mappings").tree()));
        } else {
          throw Masks.unanalysable("the mapping of " + index + " cannot be read");
        }
      }
      return masked;
    }
  }
}
