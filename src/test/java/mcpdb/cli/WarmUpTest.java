package mcpdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.ApplicationFactory;
import mcpdb.server.McpDbServer;
import mcpdb.tool.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
  @Test
  void everyStepButTheMisspeltOneRunsToItsEndOnTheSample() {
    try (Application sample =
        ApplicationFactory.create(Map.of(), Optional.empty(), Optional.empty())) {
      List<Reply> replies =
          Stream.of(true, false)
              .flatMap(withSql -> WarmUp.steps(withSql).stream())
              .map(step -> sample.toolbox().unobserved(step.tool(), step.arguments()))
              .toList();
      assertThat(replies)
          .filteredOn(reply -> reply.error().isPresent())
          .singleElement()
          .satisfies(reply -> assertThat(reply.text()).contains("statsu", "status"));
      assertThat(replies)
          .anyMatch(reply -> reply.text().contains("CREATE INDEX order_item_price_cents"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\",\"io.modelcontextprotocol/clientCapabilities\":{}}"
      })
  void theRehearsalReachesTheSamplesToolsAndStaysOutOfTheUsersLog(String meta) throws IOException {
    List<Application> samples = new ArrayList<>();
    Cli.Wiring wiring =
        (settings, named, found) -> {
          samples.add(ApplicationFactory.create(settings, named, found));
          return samples.get(0);
        };
    try (Application user =
        ApplicationFactory.create(Map.of("DB_LOG_PORT", "0"), Optional.empty(), Optional.empty())) {
      McpDbServer server = new McpDbServer(user.toolbox(), user.version(), "", listed -> {});
      String list = "{\"id\":1,\"method\":\"tools/list\",\"params\":{\"_meta\":" + meta + "}}";
      server.serve(new ByteArrayInputStream(list.getBytes(UTF_8)), OutputStream.nullOutputStream());
      new WarmUp(user, wiring).rehearse(server);
      assertThat(samples.get(0).log().orElseThrow().source().parts())
          .hasSameSizeAs(WarmUp.steps(true));
      assertThat(user.log().orElseThrow().source().parts()).isEmpty();
    }
  }
}
