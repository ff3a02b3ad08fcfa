package mcpdb.validation.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;

/** A search body that holds only members known to read and to leave nothing behind. */
public final class SearchBody {
  public static final int MAX_LENGTH = 4 << 20;

  private static final List<String> ALLOWED =
      List.of(
          ("query aggs aggregations sort size from search_after _source fields docvalue_fields stored_fields"
                  + " script_fields runtime_mappings derived highlight post_filter collapse rescore suggest knn retriever rank sub_searches"
                  + " min_score track_total_hits track_scores terminate_after timeout indices_boost explain version seq_no_primary_term"
                  + " include_named_queries_score")
              .split(" ", -1));

  private static final Pattern TIME = Pattern.compile("(\\d{1,9})(ms|s|m|h|d)");

  private final Map<String, JsonSlice> members;
  private final JsonNode tree;

  private SearchBody(Map<String, JsonSlice> members, JsonNode tree) {
    this.members = members;
    this.tree = tree;
  }

  /** Empty text is the body that matches everything. */
  public static SearchBody check(String text) {
    if (text.length() > MAX_LENGTH) {
      throw ToolException.invalid("the body is longer than " + MAX_LENGTH + " characters.");
    }
    JsonSlice json = JsonSlice.of(text.isBlank() ? "{}" : text);
    JsonNode tree;
    try {
      tree = json.tree();
    } catch (Json.MalformedException e) {
      throw ToolException.invalid(
          "the body is "
              + e.getMessage()
              + ". Give one object, as {\"query\":{\"match\":{\"name\":\"Ada\"}}}.");
    }
    if (!tree.isObject()) {
      throw ToolException.invalid(
          "the body must be a JSON object, as {\"query\":{\"match\":{\"name\":\"Ada\"}}}.");
    }
    Map<String, JsonSlice> members = new LinkedHashMap<>();
    json.each(
        (name, value) -> {
          if (!ALLOWED.contains(name)) {
            throw ToolException.refused(
                "\""
                    + Texts.brief(name, 80)
                    + "\" is not allowed in a search body. "
                    + instead(name));
          }
          if (members.put(name, value) != null) {
            throw ToolException.invalid("the body has \"" + name + "\" twice.");
          }
          return true;
        });
    return new SearchBody(members, tree);
  }

  private static String instead(String name) {
    return switch (name) {
      case "scroll", "scroll_id", "pit", "slice" ->
          "It keeps a context open on the server: page with sort and search_after.";
      case "profile" -> "Use explain_query with analyze.";
      default -> ("A query clause goes under \"query\". " + CloseNames.hint(name, ALLOWED)).strip();
    };
  }

  public boolean hasAny(String... names) {
    return Stream.of(names).anyMatch(members::containsKey);
  }

  /** The members as they were spelt, in a map that the caller may change. */
  public Map<String, JsonSlice> members() {
    return new LinkedHashMap<>(members);
  }

  public JsonNode tree() {
    return tree;
  }

  /** The value of {@code size} or {@code from}. */
  public int count(String name, int fallback) {
    if (!hasAny(name)) {
      return fallback;
    }
    String digits = tree.path(name).asText().replaceFirst("\\.0+$", "");
    if (!digits.matches("\\d{1,18}")) {
      throw ToolException.invalid(name + " takes a whole number, 0 or more.");
    }
    return (int) Math.min(Long.parseLong(digits), Integer.MAX_VALUE);
  }

  /** The body's own time limit, which can only shorten {@code most}. */
  public long timeoutMillis(long most) {
    if (!hasAny("timeout")) {
      return most;
    }
    Matcher time = TIME.matcher(tree.path("timeout").asText());
    if (!time.matches()) {
      throw ToolException.invalid("timeout takes a time such as \"500ms\" or \"10s\".");
    }
    long unit =
        switch (time.group(2)) {
          case "ms" -> 1;
          case "s" -> 1000;
          case "m" -> 60_000;
          case "h" -> 3_600_000;
          default -> 86_400_000;
        };
    return Math.max(1, Math.min(most, Long.parseLong(time.group(1)) * unit));
  }
}
