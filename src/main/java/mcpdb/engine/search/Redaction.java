package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.GuardedSink;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;

/**
 * Masks the values in one response: those that rules cover, and the texts named like a credential
 * that {@link GuardedSink} cannot tell, because they stand in an array or apart from their name.
 */
final class Redaction {
  private static final JsonSlice MASK = JsonSlice.of(Json.write(Secrets.MASK));

  /** Where a bucket or a suggestion shows a field's values. */
  private static final Set<String> KEYS =
      Set.of("key", "key_as_string", "after_key", "top", "text");

  private final Scope scope;
  private final boolean guardsNames;
  private final boolean hasTopHits;

  /** For an aggregation or a suggester, the field named like a credential that it reads. */
  private final Map<String, String> guarded = new HashMap<>();

  private final Optional<String> guardedSort;
  private final Set<String> masked = new LinkedHashSet<>();

  Redaction(Scope scope, Masks masks, JsonNode body) {
    this.scope = scope;
    guardsNames = masks.guardsNames();
    hasTopHits = body.findValue("top_hits") != null;
    guardedSort =
        body.findValues("sort").stream()
            .flatMap(Redaction::words)
            .filter(this::isSuspect)
            .findFirst();
    findGuarded(body);
  }

  private static Stream<String> words(JsonNode node) {
    return node.isTextual()
        ? Stream.of(node.asText())
        : Stream.concat(
            node.propertyStream().map(Map.Entry::getKey),
            node.valueStream().flatMap(Redaction::words));
  }

  private void findGuarded(JsonNode parent) {
    for (String part : List.of("aggs", "aggregations", "suggest")) {
      for (Map.Entry<String, JsonNode> named : parent.path(part).properties()) {
        named
            .getValue()
            .propertyStream()
            .filter(kind -> !kind.getKey().matches("aggs|aggregations"))
            .flatMap(kind -> kind.getValue().findValuesAsText("field").stream())
            .filter(this::isSuspect)
            .forEach(field -> guarded.put(named.getKey(), field));
        findGuarded(named.getValue());
      }
    }
  }

  private boolean isSuspect(String field) {
    return isCredential(field, "a-text-as-long-as-a-token");
  }

  /** The name before the last may be that of a multi-field's parent, as in api_key.keyword. */
  private boolean isCredential(String field, String value) {
    List<String> names = List.of(field.split("\\.", -1));
    return guardsNames
        && names.subList(Math.max(0, names.size() - 2), names.size()).stream()
            .anyMatch(name -> CredentialNames.isCredential(name, value));
  }

  /** Names what was masked since the last time. */
  void report(RowSink sink) {
    if (!masked.isEmpty()) {
      sink.masked(List.copyOf(masked));
      masked.clear();
    }
  }

  /** The aggregations or the suggestions. */
  JsonSlice part(JsonSlice part) {
    return scope.masked().isEmpty() && guarded.isEmpty() && !hasTopHits ? part : within(part, "");
  }

  /** {@code field} is the guarded one whose buckets these are, or empty. */
  private JsonSlice within(JsonSlice node, String field) {
    return rewrite(node, (key, value) -> member(key, value, field));
  }

  private JsonSlice member(String key, JsonSlice value, String field) {
    if ((key.equals("hits") || key.equals("options")) && value.isArray()) {
      return rewrite(value, (none, each) -> JsonSlice.of(JsonSlice.object(hit(each, field))));
    }
    if (!field.isEmpty() && KEYS.contains(key)) {
      return guard(value, field);
    }
    return within(
        value, key.isEmpty() || key.equals("buckets") ? field : guarded.getOrDefault(key, ""));
  }

  /** A hit's members. */
  Map<String, JsonSlice> hit(JsonSlice hit) {
    return hit(hit, "");
  }

  private Map<String, JsonSlice> hit(JsonSlice hit, String field) {
    Map<String, JsonSlice> members = hit.members();
    JsonNode index = members.getOrDefault("_index", JsonSlice.MISSING).tree();
    MaskedFields own = scope.masked().get(index.asText());
    Collection<MaskedFields> rules =
        own != null ? List.of(own) : index.isTextual() ? List.of() : scope.masked().values();
    // The source of a nested hit starts at the nested object.
    String nested =
        members.getOrDefault("_nested", JsonSlice.MISSING).tree().findValuesAsText("field").stream()
            .map(name -> name + ".")
            .collect(Collectors.joining());
    Predicate<String> source = path -> rules.stream().anyMatch(rule -> rule.masksSource(path));
    Predicate<String> fetched =
        path ->
            rules.stream()
                .anyMatch(rule -> rule.masksFetched(path) || rule.masksFetched(nested + path));
    // That a masked field has a highlight at all would tell what it holds.
    members.computeIfPresent(
        "highlight",
        (key, value) -> {
          Map<String, JsonSlice> kept = value.members();
          kept.keySet().removeIf(fetched);
          return kept.isEmpty() ? null : JsonSlice.of(JsonSlice.object(kept));
        });
    members.replaceAll(
        (key, value) ->
            switch (key) {
              case "_source" -> rules.isEmpty() ? value : fields(value, nested, source, false);
              case "fields", "highlight", "ignored_field_values" ->
                  fields(value, "", fetched, true);
              case "_id", "_routing" -> source.test(key) ? mask(value, key) : value;
              case "sort" -> guardedSort.map(name -> guard(value, name)).orElse(value);
              case "_index", "_score", "_explanation" -> value;
              default -> member(key, value, field);
            });
    return members;
  }

  private JsonSlice fields(JsonSlice node, String prefix, Predicate<String> masks, boolean guards) {
    return rewrite(
        node,
        (key, value) -> {
          if (node.isArray()) {
            return fields(value, prefix, masks, guards);
          }
          String path = prefix + key;
          if (masks.test(path)) {
            return mask(value, path);
          }
          return guards && isSuspect(path)
              ? guard(fields(value, path + ".", masks, true), path)
              : fields(value, path + ".", masks, guards);
        });
  }

  private JsonSlice mask(JsonSlice value, String path) {
    if (value.isArray()) {
      return rewrite(value, (none, element) -> mask(element, path));
    }
    if (value.isNull()) {
      return value;
    }
    masked.add(path);
    return MASK;
  }

  private JsonSlice guard(JsonSlice value, String field) {
    if (value.isText()) {
      return isCredential(field, value.tree().asText()) ? mask(value, field) : value;
    }
    return rewrite(value, (key, inner) -> guard(inner, field));
  }

  /** With each member or element changed. Numbers keep their spelling, which a tree would lose. */
  private static JsonSlice rewrite(
      JsonSlice node, BiFunction<String, JsonSlice, JsonSlice> change) {
    boolean array = node.isArray();
    if (!array && !node.isObject()) {
      return node;
    }
    StringJoiner text = array ? new StringJoiner(",", "[", "]") : new StringJoiner(",", "{", "}");
    node.each(
        (key, value) -> {
          text.add((array ? "" : Json.write(key) + ":") + change.apply(key, value));
          return true;
        });
    return JsonSlice.of(text.toString());
  }
}
