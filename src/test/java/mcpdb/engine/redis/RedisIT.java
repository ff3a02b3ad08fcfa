package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.contract.EngineContract;
import mcpdb.domain.error.ErrorKind;
import org.junit.jupiter.api.Test;

class RedisIT extends EngineContract
    implements CommandContract, KeyContract, ServerContract, ClusterContract {
  @Override
  public RedisDatabase database() {
    return RedisDatabase.REDIS;
  }

  @Test
  void aModulesReadsWorkAndItsWritesDoNot() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script("VADD points VALUES 2 1 0 east", "VADD points VALUES 2 0 1 north");
    }
    assertThat(scratch("VSIM points VALUES 2 1 0.1 COUNT 1").body()).isEqualTo("\"east\"");
    assertThat(client().call("sample_table", "table", "points", "database", "10").ok())
        .contains("east", "north");
    scratch("VREM points east").error(ErrorKind.REFUSED);
  }
}
