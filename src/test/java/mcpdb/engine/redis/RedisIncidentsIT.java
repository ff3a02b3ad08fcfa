package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RedisIncidentsIT extends ServerIncidents {
  RedisIncidentsIT() {
    super("redis");
  }

  @Test
  void theAdvisedRulesLeaveOutWhatVersionSevenZeroRejects() {
    assertThat(Rights.readerRules("7.0.15")).doesNotContain("no-touch");
    assertThat(Rights.readerRules("7.2.0")).contains("no-touch");
  }
}
