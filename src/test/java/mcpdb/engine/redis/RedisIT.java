package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mcpdb.contract.EngineContract;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Needs;
import org.junit.jupiter.api.Test;

class RedisIT extends EngineContract
    implements CommandContract,
        KeyContract,
        ServerContract,
        ClusterContract,
        MemoryContract,
        MaskContract,
        SameAnswerContract {
  @Override
  public RedisDatabase database() {
    return RedisDatabase.REDIS;
  }

  @Test
  void aModulesReadsWorkAndItsWritesDoNot() {
    Needs.version(database().url(), "Redis 8.0", "VADD");

    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script("VADD points VALUES 2 1 0 east", "VADD points VALUES 2 0 1 north");
    }
    assertThat(scratch("VSIM points VALUES 2 1 0.1 COUNT 1").body()).isEqualTo("\"east\"");
    assertThat(client().call("sample_table", "table", "points", "database", "10").ok())
        .contains("east", "north");
    scratch("VREM points east").error(ErrorKind.REFUSED);
  }

  @Test
  void arraysAndVectorSetsAreBoundedLikeOtherKeys() {
    Needs.version(database().url(), "Redis 8.8", "The array type");

    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script("ARSET small 0 a b c");
      admin.repeat(
          100,
          "local v = string.rep('x', 300000) .. i redis.call('ARSET', 'a', i, v) redis.call('VADD', 'v', 'VALUES', 2, 1, i, v)");
    }
    assertThat(scratch("ARGETRANGE small 2 0").body()).isEqualTo("\"c\"\n\"b\"\n\"a\"");
    assertThat(scratch("ARMGET small 1 1").body()).isEqualTo("\"b\"\n\"b\"");
    for (String large :
        List.of(
            "ARGETRANGE a 1 100",
            "ARSCAN a 0 100",
            "ARGREP a 0 100 MATCH x WITHVALUES",
            "ARLASTITEMS a 100",
            "ARMGET a" + " 1".repeat(100),
            "VRANGE v - +",
            "VRANDMEMBER v -100",
            "VSIM v VALUES 2 1 1 COUNT 100")) {
      assertThat(scratch(large).status()).as(large).contains("narrowed");
    }
  }
}
