package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.health.Topic;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void mysql57IsServedByEveryToolThroughThePrintedAccount(@TempDir Path exports) {
    try (LocalServer server = new LocalServer("mysql57")) {
      MysqlDatabase mysql = MysqlDatabase.MYSQL;
      mysql.execute(
          server.url(),
          "create database shop",
          "create database copy",
          "use shop",
          "create table customer (id int primary key, name varchar(20) comment 'full name')",
          "create table invoice (id int primary key, customer_id int, total int, foreign key (customer_id) references customer (id))",
          "insert into customer values (1, 'ada'), (2, 'Li')",
          "insert into invoice select n, 1 + n % 2, n from " + mysql.series(10_000),
          "analyze table invoice",
          "create table copy.customer (id int primary key, name varchar(30))");
      String admin = Urls.withDatabase(server.url(), "shop");
      Run doctor = Run.jar(Map.of("DB_URL", admin), "doctor");
      assertThat(doctor.status() + doctor.out()).startsWith("0").contains("MySQL 5.7.");
      mysql.execute(
          admin,
          doctor
              .out()
              .lines()
              .map(String::strip)
              .filter(line -> line.matches("(CREATE USER|GRANT) .*;"))
              .map(line -> line.replace("<choose one>", "Passw0rd-1"))
              .toArray(String[]::new));
      mysql.execute(admin, "grant select on copy.* to mcp_reader");
      String url = Urls.withLogin(admin, "mcp_reader", "Passw0rd-1");

      try (McpClient client =
          McpClient.start(
              McpClient.Mode.IN_PROCESS,
              Map.of("DB_URL", url, "DB_EXPORT_DIR", exports.toString()))) {
        assertThat(client.call("list_connections", "check", true).ok()).contains("MySQL 5.7.");
        assertThat(client.call("list_databases").ok()).contains("shop", "copy");
        assertThat(client.call("list_tables").rows())
            .extracting(row -> row.get(0))
            .containsExactly("customer", "invoice");
        assertThat(client.call("search_schema", "text", "full name").cell()).isEqualTo("customer");
        assertThat(client.call("describe_table", "tables", "invoice").ok())
            .contains("primary key (id)", "foreign key (customer_id) -> customer(id)");
        assertThat(client.call("sample_table", "table", "customer").ok()).contains("1,ada");
        assertThat(client.call("sample_table", "table", "customer", "profile", true).rows().get(1))
            .startsWith("name", "0%", "2", "ada", "Li");
        assertThat(client.call("find_joins", "tables", List.of("invoice", "customer")).ok())
            .contains("customer_id");
        assertThat(client.call("compare_schemas", "other_database", "copy").ok())
            .contains("invoice", "varchar(30)");
        assertThat(client.query("select sum(total) from invoice").cell()).isEqualTo("50005000");
        client.call("run_query", "query", "select * from customer", "save_as", "customer.csv").ok();
        assertThat(exports.resolve("customer.csv"))
            .content()
            .containsIgnoringNewLines("id,name1,ada2,Li");
        String read = "select * from invoice where total = 7";
        assertThat(client.call("explain_query", "query", read).ok())
            .contains("CREATE INDEX", "(total)");
        assertThat(
                client
                    .call("explain_query", "query", read, "analyze", true)
                    .error(ErrorKind.INVALID_ARGUMENT))
            .contains("needs MySQL 8.0.18");
        assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");
        for (Topic topic : Topic.values()) {
          assertThat(client.call("diagnose", "topic", topic.label()).ok())
              .doesNotContain("NOT CHECKED");
        }
        // Later versions reserve these names or have functions of their own by them.
        for (String name : List.of("rank", "regexp_replace", "over", "intersect")) {
          mysql.execute(
              admin,
              "create function "
                  + name
                  + "(a int) returns int deterministic begin set global max_connections = 88; return 1; end",
              "grant execute on function " + name + " to mcp_reader");
          assertThat(client.query("select " + name + "(1)").error(ErrorKind.REFUSED))
              .contains("function shop." + name, "changes a setting");
        }
        client.call("use_database", "database", "copy").ok();
        assertThat(client.query("select count(*) from customer").cell()).isEqualTo("0");
        client.call("connect", "url", admin, "name", "admin").ok();
        assertThat(client.query("select current_user()").cell()).startsWith("root");
        client.call("use_connection", "connection", "default").ok();
        assertThat(client.query("select current_user()").cell()).startsWith("mcp_reader");
      }
    }
  }

  @Test
  void aUnicodeStringAtTheEndDoesNotCrashPostgres12() {
    try (LocalServer server = new LocalServer("postgres12");
        McpClient client =
            McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", server.url()))) {
      assertThat(client.query("select U&'\\0061'").cell()).isEqualTo("a");
    }
  }
}
