package mcpdb.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** JSON-RPC messages as plain objects. */
final class JsonRpcMessages {
  static final int PARSE_ERROR = -32700;
  static final int INVALID_REQUEST = -32600;
  static final int INVALID_PARAMS = -32602;
  static final int INTERNAL_ERROR = -32603;

  /** A request cannot be served as it stands. */
  static final class InvalidParams extends RuntimeException {
    InvalidParams(String message) {
      super(message);
    }
  }

  private JsonRpcMessages() {}

  static Map<String, Object> result(Object id, Object result) {
    return Json.object("jsonrpc", "2.0", "id", id, "result", result);
  }

  /** The id is null where the request's own could not be read. */
  static Map<String, @Nullable Object> error(
      @Nullable Object id, int code, String message, @Nullable Object data) {
    Map<String, @Nullable Object> response = new LinkedHashMap<>();
    response.put("jsonrpc", "2.0");
    response.put("id", id);
    response.put("error", Json.object("code", code, "message", message, "data", data));
    return response;
  }

  static Map<String, Object> notification(String method, Object params) {
    return Json.object("jsonrpc", "2.0", "method", method, "params", params);
  }

  /**
   * The id of a request that could not be parsed, if it stands before or after everything nested.
   */
  static @Nullable Object salvageId(byte[] line) {
    String id = "\"id\"\\s*:\\s*(-?[1-9]\\d{0,17}|0|\"[\\w .:/-]*\")";
    int ends = Math.min(line.length, 400);
    Matcher first =
        Pattern.compile("^\\s*\\{[^{\\[]*?" + id + "\\s*,")
            .matcher(new String(line, 0, ends, UTF_8));
    Matcher last =
        Pattern.compile("}[^{}]*?" + id + "[^{}]*}\\s*$")
            .matcher(new String(line, line.length - ends, ends, UTF_8));
    return first.find()
        ? Json.parse(first.group(1))
        : last.find() ? Json.parse(last.group(1)) : null;
  }
}
