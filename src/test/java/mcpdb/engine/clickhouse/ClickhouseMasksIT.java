package mcpdb.engine.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.contract.MaskContract;
import mcpdb.contract.SqlDatabase;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

class ClickhouseMasksIT implements MaskContract {
  @Override
  public SqlDatabase database() {
    return ClickhouseDatabase.INSTANCE;
  }

  @Override
  public List<String> expressions() {
    return List.of("hex(%s)", "reverse(%s)", "toInt32(%s)", "groupArray(%s)", "tuple(%s)");
  }

  @Override
  public List<String> furtherObjects() {
    return List.of(
        "create table merged as customer engine Merge(currentDatabase(), '^customer$')",
        "create table derived (ssn String, shout String alias upper(ssn)) engine Memory",
        "insert into derived select ssn from staff",
        "create materialized view copied engine Memory populate as select id, email as e from customer",
        "create view by_id as select id, ssn from customer where id = {i:Int32}",
        "create view trail_of as select note from audit_log where id = {i:Int32}",
        "create table target (s String, id Int32) engine MergeTree order by id",
        "create table parted (id Int32, ssn String) engine MergeTree partition by ssn order by id",
        "create materialized view feeding to target as select id, ssn as s from parted",
        "insert into parted select id, ssn from staff",
        "create view aliased as select email as a, a as b from customer");
  }

  @Override
  public List<String> ownMisuses() {
    return List.of(
        "select ssn, count() from customer group by all",
        "select id from customer where tuple(*).4 = '1'");
  }

  @Override
  public List<String> ownReads() {
    return List.of(
        "select columns('^e') from customer",
        "select * apply hex from customer",
        "select * except (id) from customer",
        "from customer select *",
        "select * from merge('^customer$')",
        "select * from merged",
        "select shout from derived",
        "select e from copied",
        "select b from aliased",
        "select * from by_id(i = 1)",
        "select * from trail_of(i = 1)",
        "select s from target",
        "select _partition_value from parted",
        "select partition from system.parts where database = currentDatabase()",
        "select * from view(select email from customer)",
        "with email as x select x from customer",
        "select z from customer array join [email] as z");
  }

  @Test
  void aMaskedColumnCanBeLeftOutOfAStar() {
    String url =
        database()
            .fresh(
                "create table customer (id int primary key, ssn String)",
                "insert into customer values (1, 's')");
    try (McpClient client =
        McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_MASK", "*.ssn"))) {
      assertThat(client.query("select * except (ssn) from customer").cell()).isEqualTo("1");
    }
  }
}
