package mcpdb.server;

import java.util.Map;
import java.util.function.Supplier;

/** One generation of the protocol. */
interface Generation {
  /** The response to any request but a tool call. */
  Object answer(Object id, String method, Map<String, Object> params);

  /** The response to a tool call, which {@code run} carries out if the request is in order. */
  Object answerCall(Object id, Map<String, Object> params, Supplier<Map<String, Object>> run);
}
