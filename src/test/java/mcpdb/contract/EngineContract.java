package mcpdb.contract;

import java.util.EnumMap;
import java.util.Map;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** What users can rely on from every engine. Each engine's integration test inherits it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class EngineContract implements ReadContract, FaultContract, ConnectionContract {
  private final Map<McpClient.Mode, McpClient> clients = new EnumMap<>(McpClient.Mode.class);

  @BeforeAll
  final void startServer() {
    database().url();
  }

  @Override
  public final McpClient client(McpClient.Mode mode) {
    return clients.computeIfAbsent(
        mode, key -> McpClient.start(mode, Map.of("DB_URL", database().url())));
  }

  @AfterAll
  final void closeClients() {
    clients.values().forEach(McpClient::close);
  }
}
