package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/** What the server answered, whatever the status. */
record Response(int status, JsonSlice body, List<String> warnings) {
  /** The response was cut off at {@link Limits#MAX_BUFFERED_BYTES}. */
  static final class Oversized extends ToolException {
    Oversized() {
      super(
          ErrorKind.QUERY_FAILED,
          ToolException.tooLarge("the response").getMessage()
              + " Lower size, narrow _source, or ask for fewer buckets.");
    }
  }

  /** {@code warnings} are their texts, or whole headers with the text in quotes. */
  static Response of(int status, @Nullable HttpEntity entity, List<String> warnings) {
    try {
      return new Response(
          status,
          JsonSlice.of(entity == null ? new byte[0] : entity.getContent().readAllBytes()),
          warnings.stream()
              .map(
                  warning ->
                      warning.replaceFirst("^\\d{3} \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\".*", "$1"))
              // Version 7 says this with every response; doctor says it once.
              .filter(warning -> !warning.contains("security features are not enabled"))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isOk() {
    return status / 100 == 2;
  }

  boolean isForbidden() {
    return status == 403;
  }

  boolean isUnknownIndex() {
    return error().path("type").asText().equals("index_not_found_exception");
  }

  /** The body of a success; anything else is thrown in the server's words. */
  JsonSlice ok() {
    if (!isOk()) {
      throw failure();
    }
    return body;
  }

  /** The same as a tree, for responses that are small. */
  JsonNode tree() {
    return ok().tree();
  }

  /** The strings in an array of a response. */
  static List<String> texts(JsonNode object, String member) {
    return object.path(member).valueStream().map(JsonNode::asText).toList();
  }

  private ToolException failure() {
    String type = error().path("type").asText();
    String index = error().path("index").asText();
    if (isUnknownIndex()) {
      return unknownIndex(index);
    }
    if (type.equals("index_closed_exception")) {
      return ToolException.failed(
          "the index " + index + " is closed, and cannot be searched until a person opens it.");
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
    JsonNode error = error();
    if (error.isObject()) {
      return explain(error);
    }
    String text = error.asText(body.toString().replaceAll("<[^<>]*+>", " "));
    return Texts.brief(text, 300) + " [HTTP " + status + "]";
  }

  /** A proxy's error page is no JSON. */
  private JsonNode error() {
    try {
      return body.get("error").tree();
    } catch (Json.MalformedException e) {
      return MissingNode.getInstance();
    }
  }

  /** One of the engine's exceptions with its causes, less the wrappers that say nothing. */
  static String explain(JsonNode exception) {
    JsonNode ofShard = exception.at("/failed_shards/0/reason");
    JsonNode first = ofShard.isObject() ? ofShard : exception;
    List<String> reasons = new ArrayList<>();
    for (JsonNode cause = first; cause.isObject(); cause = cause.path("caused_by")) {
      String reason = Texts.brief(cause.path("reason").asText(""), 500);
      if (reasons.stream().noneMatch(earlier -> earlier.contains(reason))) {
        reasons.add(reason);
      }
    }
    JsonNode stack = first.path("script_stack");
    String place = stack.isArray() ? " at " + Texts.brief(stack.toString(), 300) : "";
    return (String.join(": ", reasons) + place + " [" + first.path("type").asText() + "]").strip();
  }
}
