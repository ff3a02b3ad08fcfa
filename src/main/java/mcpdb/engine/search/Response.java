package mcpdb.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import org.jspecify.annotations.Nullable;

/** What the server answered, whatever the status. */
record Response(int status, JsonSlice body, List<String> warnings) {
  boolean isOk() {
    return status / 100 == 2;
  }

  boolean isForbidden() {
    return status == 403;
  }

  /** The body of a success; anything else is thrown in the server's words. */
  JsonSlice ok() {
    if (!isOk()) {
      throw failure();
    }
    return body;
  }

  /** The same as a tree, for responses that are small. */
  Map<String, Object> tree() {
    return Json.map(ok().tree());
  }

  private ToolException failure() {
    Object error = error();
    if (Json.text(Json.at(error, "type")).equals("index_not_found_exception")) {
      return unknownIndex(Json.text(Json.at(error, "index")));
    }
    if (Json.text(Json.at(error, "type")).equals("index_closed_exception")) {
      return ToolException.failed(
          "the index "
              + Json.text(Json.at(error, "index"))
              + " is closed, and cannot be searched until a person opens it.");
    }
    if (reason().endsWith("[time_exceeded_exception]")) {
      return new ToolException(
          ErrorKind.TIMED_OUT,
          "the search reached its timeout before any shard had results. Narrow it, or find the cause with explain_query.");
    }
    return ToolException.failed(reason())
        .withHint(
            switch (status) {
              case 400 ->
                  reason().contains("Result window is too large")
                      ? "This server opens no scroll: page with sort and search_after."
                      : "";
              case 403 -> "The account lacks a privilege; doctor prints a role that can read.";
              case 429, 502, 503, 504 -> "The cluster is overloaded or incomplete: call diagnose.";
              default -> "";
            });
  }

  static UnknownNameException unknownIndex(String name) {
    return new UnknownNameException(
        ErrorKind.NOT_FOUND,
        "no index, alias or data stream matches " + name + ".",
        UnknownNameException.Subject.TABLE,
        name);
  }

  /** Why the request failed. */
  String reason() {
    Object error = error();
    if (error instanceof Map<?, ?>) {
      return explain(error);
    }
    return Texts.brief(
            error == null ? body.toString().replaceAll("<[^<>]*+>", " ") : Json.text(error), 300)
        + " [HTTP "
        + status
        + "]";
  }

  /** A proxy's error page is no JSON. */
  private @Nullable Object error() {
    try {
      return body.get("error").tree();
    } catch (Json.MalformedException e) {
      return null;
    }
  }

  /** One of the engine's exceptions with its causes, less the wrappers that say nothing. */
  static String explain(@Nullable Object exception) {
    Object first =
        Json.list(Json.at(exception, "failed_shards")).stream()
            .findFirst()
            .<Object>map(shard -> Json.at(shard, "reason"))
            .orElse(exception);
    List<String> reasons = new ArrayList<>();
    for (Object cause = first; cause != null; cause = Json.at(cause, "caused_by")) {
      String reason = Texts.brief(Json.text(Json.at(cause, "reason")), 500);
      if (reasons.stream().noneMatch(earlier -> earlier.contains(reason))) {
        reasons.add(reason);
      }
    }
    String place =
        Json.at(first, "script_stack") == null
            ? ""
            : " at " + Texts.brief(Json.text(Json.at(first, "script_stack")), 300);
    return (String.join(": ", reasons) + place + " [" + Json.text(Json.at(first, "type")) + "]")
        .strip();
  }
}
