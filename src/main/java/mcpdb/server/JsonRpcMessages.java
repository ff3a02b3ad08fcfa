package mcpdb.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Reads messages, and words the errors that the SDK's servers never see. */
final class JsonRpcMessages {
  /** A value can be two bytes on the wire and hundreds in the heap. */
  private static final int MAX_VALUES = 250_000;

  private JsonRpcMessages() {}

  /** Throws an {@link McpError} for what is not JSON, or is too much of it. */
  static @Nullable Object parse(byte[] utf8) {
    checkValueCount(utf8);
    try {
      return Json.parse(utf8, 0, utf8.length);
    } catch (Json.MalformedException e) {
      throw refusal(ErrorCodes.PARSE_ERROR, "The message is " + e.getMessage());
    } catch (OutOfMemoryError e) {
      throw refusal(ErrorCodes.INVALID_REQUEST, "The message does not fit in memory");
    }
  }

  /** Counts without building anything. Text that is not JSON passes. */
  static void checkValueCount(byte[] utf8) {
    if (utf8.length <= MAX_VALUES) {
      return;
    }
    int values = 0;
    try (JsonParser parser = Json.FACTORY.createParser(utf8)) {
      for (JsonToken token; values <= MAX_VALUES && (token = parser.nextToken()) != null; ) {
        values += token.isScalarValue() || token.isStructStart() ? 1 : 0;
      }
    } catch (IOException e) {
      // Parsing stops at the same place, and says where.
    }
    if (values > MAX_VALUES) {
      throw refusal(
          ErrorCodes.INVALID_REQUEST,
          "The message holds more than the limit of " + MAX_VALUES + " JSON values");
    }
  }

  static McpError refusal(int code, String message) {
    return McpError.builder(code).message(message).build();
  }

  /** Only the class of an unexpected failure is told, since its message could hold a secret. */
  static McpError refusal(Throwable cause) {
    return cause instanceof McpError refusal
        ? refusal
        : refusal(ErrorCodes.INTERNAL_ERROR, "Internal error: " + cause.getClass().getName());
  }

  static McpError invalidParams(String message) {
    return refusal(ErrorCodes.INVALID_PARAMS, message);
  }

  /** MCP allows no null id: an error for a request whose id is unknown has none. */
  static Map<String, Object> error(@Nullable Object id, Throwable cause) {
    McpError refusal = refusal(cause);
    Object error =
        Json.object("code", refusal.getJsonRpcError().code(), "message", refusal.getMessage());
    return Json.object("jsonrpc", "2.0", "id", id, "error", error);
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
