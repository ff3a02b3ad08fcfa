package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mcpdb.contract.MaskContract;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import org.junit.jupiter.api.Test;

/** The masks on MySQL and MariaDB alike. */
abstract class FlavourMasks implements MaskContract {
  @Override
  public List<String> expressions() {
    return List.of(
        "hex(%s)",
        "reverse(%s)",
        "cast(%s as signed)",
        "extractvalue('<a/>', concat('~', %s))",
        "group_concat(%s)",
        "json_array(%s)");
  }

  @Override
  public List<String> furtherObjects() {
    return List.of(
        "create function mail(n int) returns varchar(40) reads sql data return (select email from customer where id = n)",
        "create table derived (ssn varchar(40), shout varchar(40) as (upper(ssn)))",
        "insert into derived (ssn) select ssn from staff");
  }

  @Override
  public List<String> ownMisuses() {
    return List.of("select id, ssn 's' from customer having s like '%1'");
  }

  @Override
  public List<String> ownReads() {
    return List.of(
        "select mail(1)",
        "select shout from derived",
        "select * from customer c use index (primary)",
        "select c.* from names n straight_join customer c",
        "select * from (names, customer)",
        "select * from { oj names n left join customer c on 1 }",
        "select sql_no_cache * from customer",
        "select * from names natural join customer");
  }

  @Test
  void plansAndStatisticsQuoteNoMaskedValue() {
    Needs.version(database().url(), "MySQL 8.0", "UPDATE HISTOGRAM");

    String url =
        database()
            .fresh(
                "create table customer (id int primary key, email varchar(40))",
                "create table lead_ (id int, email varchar(40))",
                "insert into customer values (1, '" + MARKER + "')",
                "insert into lead_ values (1, 'a'), (2, 'b')",
                "create view matched as select c.id from customer c join lead_ l on l.email = c.email",
                database() == MysqlDatabase.MYSQL
                    ? "analyze table customer update histogram on email"
                    : "analyze table customer persistent for all");
    Map<String, String> settings = new HashMap<>(RULES);
    settings.put("DB_URL", url);
    try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, settings)) {
      assertThat(client.query("explain format=json select * from customer where id = 1").ok())
          .contains("masked: customer.email")
          .doesNotContain(MARKER);
      for (String sql :
          List.of(
              "select email from customer where id = 1",
              "select * from matched where id = 1",
              "select c.id from customer c join lead_ l on c.email is null or l.id = 1 where c.id = 1")) {
        client.query("explain format=json " + sql).error(ErrorKind.REFUSED);
        client.call("explain_query", "query", sql).error(ErrorKind.REFUSED);
      }
      assertThat(
              client
                  .query(
                      "select (email is not null) + 9223372036854775807 from customer where id = 1")
                  .error(ErrorKind.QUERY_FAILED))
          .doesNotContain(MARKER);
      for (String table :
          database() == MysqlDatabase.MYSQL
              ? List.of(
                  "information_schema.column_statistics", "INFORMATION_SCHEMA.Column_Statistics")
              : List.of("mysql.column_stats")) {
        assertThat(
                client
                    .query(
                        "select histogram from "
                            + table
                            + " where table_name = 'customer' and column_name = 'email'")
                    .rows())
            .isNotEmpty()
            .containsOnly(List.of("***"));
      }
      assertThat(client.query("select * from Information_Schema.ProcessList").status())
          .containsIgnoringCase("processlist.info");
    }
  }

  @Test
  void theServersOwnCredentialsAreMaskedWithoutAnyRule() {
    String user = "hashed_" + ProcessHandle.current().pid();
    String url =
        database()
            .fresh(
                "create user " + user + " identified by 'Passw0rd-3'",
                "create view logins as select user, authentication_string as x from mysql.user");
    String hash =
        database()
            .cells(
                url,
                "select right(authentication_string, 12) from mysql.user where user = '"
                    + user
                    + "'")
            .get(0);
    try (McpClient client = McpClient.on(url)) {
      for (String sql :
          List.of(
              "select * from mysql.user where user = '" + user + "'",
              "select x from logins",
              "show create user " + user)) {
        assertThat(client.query(sql).ok()).as(sql).doesNotContain(hash).contains("***");
      }
      assertThat(client.query("select user, host from mysql.user").ok())
          .contains(user)
          .doesNotContain("masked");
      assertThat(client.query("select * from mysql.servers").status()).contains("masked: servers.");
      client.query("select hex(authentication_string) from mysql.user").error(ErrorKind.REFUSED);
      client.query("explain select * from mysql.user; show warnings").error(ErrorKind.REFUSED);
    }
  }
}
