package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import mcpdb.validation.search.IndexNames;

/**
 * Refuses a body that uses masked values. Every key and every value counts as a field's name unless
 * its place says otherwise, so a clause that is not known here is covered too. No object is
 * skipped, because a caller may name a filter or a suggester after any keyword.
 *
 * @param hasRules whether the operator has rules for any index
 * @param others gives the scope of an index that the body looks values up in
 */
record BodyCheck(Scope scope, boolean hasRules, Function<String, Scope> others) {
  // A place is the keys that lead to it, each after a slash, with * for an aggregation's name.
  private static final Pattern AGGREGATIONS =
      Pattern.compile("(/agg(regation)?s/\\*)*+/agg(regation)?s");
  private static final Pattern OVER_BUCKETS =
      Pattern.compile(
          "(/agg(regation)?s/\\*)++/(bucket_script|bucket_selector|moving_fn)(/script)?");

  /** Where keys are keywords or the caller's own labels. */
  private static final Pattern LABELS =
      Pattern.compile(
          "|/suggest|(/agg(regation)?s/\\*)++/(composite/(sources|after)|filters/filters|\\w+/order)");

  private static final String HITS = "(.*/(inner|top)_hits)?";
  private static final Pattern FETCHED =
      Pattern.compile(HITS + "/(docvalue_|stored_)?fields(/field)?");
  private static final Pattern HIGHLIGHTED = Pattern.compile(HITS + "/highlight/fields");
  private static final Pattern NAMES_A_FIELD = Pattern.compile(".*[/_](fields?|path|sort)");
  private static final Pattern DATA =
      Pattern.compile(
          ".*/(query|text|prefix|(un)?like|values?|missing|_source|(in|ex)cludes?|_?name|search_after|buckets_path"
              + "|(terms?|match\\w*|prefix|wildcard|regexp|fuzzy|range|span_term|after)(/[^/]*){1,2})");

  private static final Pattern LOOKUP =
      Pattern.compile(
          ".*/(terms/\\w*|indexed_shape|percolate|(un)?like|docs|runtime_mappings/\\w*)");

  /** What can read any field without naming it. */
  private static final Pattern OPAQUE =
      Pattern.compile(
          "(\\w*_)?script(ed)?(_\\w*)?|runtime_mappings|derived|source_fields|quote_field_suffix|time_series"
              + "|learning_to_rank|sltr|kql|agentic");

  /** What builds a query on the server, which may look values up in any index. */
  private static final Set<String> TEMPLATES = Set.of("collate", "template");

  private static final Set<String> OVER_ALL_FIELDS =
      Set.of(
          "query_string", "simple_query_string", "multi_match", "more_like_this", "rrf", "linear");

  private static final int LONGEST_QUERY_STRING = 10_000;
  private static final int LONGEST_NAME = 255;

  void check(JsonNode body) {
    body.forEachEntry((key, value) -> member("", key, value));
    if (hasRules) {
      // The server rejects a boost for an index that does not exist.
      JsonNode boosts = body.path("indices_boost");
      (boosts.isArray() ? boosts.valueStream() : Stream.of(boosts))
          .flatMap(JsonNode::propertyStream)
          .filter(boost -> !boost.getKey().contains("*"))
          .forEach(boost -> scopeOf(boost.getKey()));
    }
  }

  private void walk(String place, JsonNode node) {
    if (node.isArray()) {
      node.forEach(element -> walk(place, element));
    } else if (node.isObject()) {
      lookup(place, node);
      node.forEachEntry((key, value) -> member(place, key, value));
    } else if (scope.masked().isEmpty() || node.isMissingNode()) {
      return;
    } else if (FETCHED.matcher(place).matches()) {
      fetch(node.asText());
    } else if (NAMES_A_FIELD.matcher(place).matches() || !DATA.matcher(place).matches()) {
      use(node.asText().replaceFirst("(?s)\\^.*", ""));
      use(node.asText());
    }
  }

  private void member(String place, String key, JsonNode value) {
    if (AGGREGATIONS.matcher(place).matches()) {
      walk(place + "/*", value);
      return;
    }
    String inside = place + "/" + key.replaceAll("\\W", "_");
    if (hasRules && TEMPLATES.contains(key) && value.valueStream().anyMatch(JsonNode::isObject)) {
      throw opaque(key);
    }
    if (key.equals("wrapper") && value.path("query").isTextual() && !isMatchQuery(place)) {
      walk(inside, unwrap(value.path("query").asText()));
    }
    if (HIGHLIGHTED.matcher(place).matches()) {
      fetch(key);
    } else if (!scope.masked().isEmpty()) {
      clause(inside, key, value);
      if (!LABELS.matcher(place).matches() && !key.equals("_source")) {
        use(key);
      }
    }
    walk(inside, value);
  }

  private void clause(String place, String key, JsonNode value) {
    if (OPAQUE.matcher(key).matches() && !OVER_BUCKETS.matcher(place).matches()) {
      throw opaque(key);
    }
    if (key.equals("ids")) {
      use("_id");
    }
    if (OVER_ALL_FIELDS.contains(key) && (value.has("query") || value.has("like"))) {
      JsonNode fields = value.path("fields");
      if (!(fields.isTextual() || !fields.isEmpty() || value.path("default_field").isTextual())
          && scope.protects("*")) {
        throw ToolException.refused(
            key
                + " may search every field, and some are masked. Add \"fields\" with a list of unmasked ones"
                + (key.equals("query_string")
                    ? ", or \"default_field\", even if the query names its fields."
                    : "."));
      }
      if (key.equals("query_string")) {
        queryString(value.path("query").asText());
      }
    }
  }

  /** Tries every text that could be a name before a colon, which is safer than parsing. */
  private void queryString(String query) {
    if (query.length() > LONGEST_QUERY_STRING || query.contains("\\u")) {
      throw opaque("a query_string that is this long or has Unicode escapes");
    }
    String text = query.strip().equals("*:*") ? "" : query.replace("\\", "");
    String ends = text.contains("_exists_") ? "(?U)\\s*+[:)\"^~]|\\s++|$" : "(?U)\\s*+:";
    for (Matcher end = Pattern.compile(ends).matcher(text); end.find(); ) {
      for (int i = Math.max(0, end.start() - LONGEST_NAME); i < end.start(); i++) {
        char before = i == 0 ? ' ' : text.charAt(i - 1);
        if (!Character.isLetter(before) && before != '_' && before != '.') {
          use(text.substring(i, end.start()));
        }
      }
    }
  }

  /** Its key is a field's name, unless match is only the label of a filter. */
  private static boolean isMatchQuery(String place) {
    return place.matches(".*(?<!/filters)/match\\w*");
  }

  private static JsonNode unwrap(String base64) {
    try {
      return JsonSlice.of(Base64.getMimeDecoder().decode(base64)).tree();
    } catch (IllegalArgumentException | Json.MalformedException e) {
      throw opaque("a wrapper that does not hold JSON");
    }
  }

  /** A terms lookup, an indexed shape, a document to percolate or to be like, or a lookup field. */
  private void lookup(String place, JsonNode clause) {
    if (!LOOKUP.matcher(place).matches()) {
      return;
    }
    String fallback = place.endsWith("/indexed_shape") ? "shapes" : "";
    String index =
        clause
            .path("index")
            .asText(clause.path("_index").asText(clause.path("target_index").asText(fallback)));
    if (index.isEmpty()) {
      return;
    }
    Scope other = scopeOf(index);
    String path = clause.path("path").asText("");
    if (!other.target().equals(IndexNames.check(index))
        || other.masked().values().stream()
            .anyMatch(fields -> clause.has("query") || !fields.isPlain(path))) {
      throw ToolException.refused(
          "a lookup in %s could read masked values. Search it first, and give the values themselves."
              .formatted(index));
    }
  }

  /** Throws if the index is hidden or a credential store. */
  private Scope scopeOf(String index) {
    return others.apply(index);
  }

  private void use(String field) {
    if (scope.protects(field)) {
      throw Masks.refusal(
          "Querying, sorting, aggregating or suggesting on", Texts.brief(field, 80));
    }
  }

  private void fetch(String field) {
    if (scope.masked().values().stream().anyMatch(fields -> fields.computes(field))) {
      throw opaque("a runtime field that " + Texts.brief(field, 80) + " names");
    }
  }

  private static ToolException opaque(String what) {
    return ToolException.refused(
        what
            + " could read masked or hidden values. Leave it out, and name plain fields in the query, sort or aggregation.");
  }
}
