package mcpdb.engine.search;

/** One product's client library, over an HTTP client that {@link HttpConnection} owns. */
interface Wire {
  /** Starts the request. Its answer or failure arrives at {@code receiver}. */
  void send(Api.Read read, Receiver receiver);
}
