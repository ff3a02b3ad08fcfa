package mcpdb.contract;

import mcpdb.testing.McpClient;

/** What every part of the contract suite works with. */
public interface Contract {
  TestDatabase database();

  /** A server on {@link TestDatabase#url} that the class's tests share. */
  McpClient client(McpClient.Mode mode);

  default McpClient client() {
    return client(McpClient.Mode.JAR);
  }
}
