package mcpdb.engine.redis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one command.
 *
 * @param value null, a Long, a String in its {@link mcpdb.validation.keyvalue.BinaryText}, or a
 *     List of these
 * @param error the server's own text, or empty
 */
record Response(@Nullable Object value, String error) {
  Response(@Nullable Object value) {
    this(value, "");
  }

  boolean failed() {
    return !error.isEmpty();
  }

  boolean is(String code) {
    return error.startsWith(code);
  }

  Response orThrow() {
    if (!failed()) {
      return this;
    }
    throw ToolException.failed(Texts.shorten(error, 500)).withHint(hint());
  }

  private String hint() {
    if (is("WRONGTYPE")) {
      return "describe_table gives the key's type, and sample_table reads any type.";
    }
    if (is("ERR unknown command")) {
      return "The server is older than this command, or has it switched off.";
    }
    if (is("CROSSSLOT")) {
      return "A cluster combines only keys that share a {hash tag}. Read each key by itself.";
    }
    return is("NOPERM")
        ? "An administrator can grant it with ACL SETUSER."
        : is("CLUSTERDOWN") || is("MASTERDOWN") ? "Call diagnose." : "";
  }

  String text() {
    return Json.text(value);
  }

  List<?> list() {
    return Json.list(value);
  }

  Stream<Response> elements() {
    return list().stream().map(Response::new);
  }

  /** Nil past the end. */
  Response at(int position) {
    return new Response(position < list().size() ? list().get(position) : null);
  }

  List<String> texts() {
    return elements().map(Response::text).toList();
  }

  /** -1 if the command failed or gave no number. */
  long number() {
    return value instanceof Long number ? number : -1;
  }

  /** The {@code name:value} lines of {@code INFO}. */
  Info info() {
    return Info.of(orThrow().text().lines(), ":");
  }

  /** Of names and values in turn. */
  Map<String, Object> pairs() {
    Map<String, Object> pairs = new LinkedHashMap<>();
    for (int i = 0; i + 1 < list().size(); i += 2) {
      pairs.put(at(i).text(), list().get(i + 1));
    }
    return pairs;
  }
}
