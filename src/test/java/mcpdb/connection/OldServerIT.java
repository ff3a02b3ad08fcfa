package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;
import org.junit.jupiter.api.Test;

class OldServerIT {
  @Test
  void postgres11IsToldTheVersionNeededByDoctorAndByAFailure() {
    try (LocalServer server = new LocalServer("postgres11");
        McpClient client =
            McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", server.url()))) {
      String needed = "the tools need PostgreSQL 12 or later";
      assertThat(
              client
                  .call("describe_table", "tables", "pg_catalog.pg_class")
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains(needed);
      Run doctor = Run.jar(Map.of("DB_URL", server.url()), "doctor");
      assertThat(doctor.status() + doctor.out())
          .startsWith("1")
          .contains("The server is PostgreSQL 11.", needed);
    }
  }
}
