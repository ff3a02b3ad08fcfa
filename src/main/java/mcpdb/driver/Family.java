package mcpdb.driver;

/** Engines that are queried through the same tools. */
public enum Family {
  SQL("run_query"),
  DOCUMENT("find_documents or aggregate"),
  KEY_VALUE("redis_command"),
  SEARCH("search");

  private final String queryTools;

  Family(String queryTools) {
    this.queryTools = queryTools;
  }

  public String queryTools() {
    return queryTools;
  }
}
