package mcpdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mcpdb.contract.EveryEngine;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EveryEngineIT {
  private static final List<String> LIBRARIES =
      List.of(
          "org.postgresql.",
          "com.mysql.",
          "org.sqlite.",
          "com.microsoft.",
          "com.clickhouse.",
          "com.mongodb.",
          "io.lettuce.",
          "co.elastic.",
          "org.opensearch.",
          "net.sf.jsqlparser.");

  @Test
  void oneProcessSwitchesAcrossEveryEngineAndBackAndLoadsNoLibraryBeforeItsUse(@TempDir Path folder)
      throws IOException {
    Map<String, TestDatabase> engines = EveryEngine.databases();
    Map<String, String> settings =
        new HashMap<>(Map.of("DB_URL_UNUSED", "sqlserver://sa@127.0.0.1/none"));
    engines.forEach((name, database) -> settings.put("DB_URL_" + name, database.url()));
    Path loaded = folder.resolve("classes");
    ProcessBuilder jar = Jar.process(settings);
    jar.command().add(1, "-Xlog:class+load:file=" + loaded);
    List<String> tour = new ArrayList<>(engines.keySet());
    engines.keySet().forEach(name -> tour.add(engines.size(), name));
    McpClient client = McpClient.spawn(jar).initialize();
    try (client) {
      client.call("list_connections").ok();
      assertThat(LIBRARIES).filteredOn(Files.readString(loaded)::contains).isEmpty();
      for (String name : tour) {
        client.call("use_connection", "connection", name).ok();
        assertThat(client.call(engines.get(name).smallRead()).ok())
            .contains("Ada", " · " + name.toLowerCase(Locale.ROOT));
      }
      assertThat(Files.readString(loaded)).contains("io.lettuce.").doesNotContain("com.microsoft.");
      assertThat(
              client
                  .call("compare_schemas", "other_connection", "mysql", "pattern", "people")
                  .status())
          .startsWith("no differences")
          .contains("only names and nullability");
      client.call("compare_schemas", "other_connection", "mongodb").error(ErrorKind.WRONG_ENGINE);
    } finally {
      engines.values().forEach(EveryEngine::release);
    }
    assertThat(client.stderr()).isEmpty();
  }
}
