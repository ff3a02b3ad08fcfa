package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.contract.EngineContract;
import org.junit.jupiter.api.Test;

class ValkeyIT extends EngineContract
    implements CommandContract,
        KeyContract,
        ServerContract,
        ClusterContract,
        MemoryContract,
        MaskContract,
        SameAnswerContract {
  @Override
  public RedisDatabase database() {
    return RedisDatabase.VALKEY;
  }

  @Test
  void valkeyIsNamedAsItselfAndNotByTheRedisVersionThatItReports() {
    assertThat(
            client().call("connect", "url", database().url().replaceFirst("^redis", "valkey")).ok())
        .containsPattern("Valkey (9|\\d\\d)\\.");
    client().call("use_connection", "connection", "default").ok();
  }
}
