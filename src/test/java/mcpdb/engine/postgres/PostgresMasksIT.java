package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import mcpdb.contract.MaskContract;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

class PostgresMasksIT implements MaskContract {
  @Override
  public SqlDatabase database() {
    return PostgresDatabase.INSTANCE;
  }

  @Override
  public List<String> expressions() {
    return List.of(
        "%s::text",
        "%s::text::int",
        "to_json(%s)",
        "reverse(%s::text)",
        "array_agg(%s)",
        "convert_to(%s::text, 'utf8')");
  }

  @Override
  public List<String> furtherObjects() {
    return List.of(
        "create materialized view copied as select id, email as e from customer",
        "create table child () inherits (customer)",
        "insert into child select 3, 'Bo', email, null from customer where id = 1",
        "create function mail(n int) returns text language sql as 'select email from public.customer where id = n'",
        "create function whole() returns json language plpgsql as $$ declare r record; begin select * into r from customer; return to_json(r); end $$",
        "create procedure fetch_mail(inout r text) language plpgsql as $$ begin select email into r from customer; end $$",
        "create function fetched() returns text language plpgsql as $$ declare r text; begin call fetch_mail(r); return r; end $$",
        "create materialized view computed as select mail(1) as m",
        "create view rows as select to_json(c) as j from customer c",
        "create table derived (ssn text, shout text generated always as (upper(ssn)) stored)",
        "insert into derived select ssn from staff",
        "analyze");
  }

  @Override
  public List<String> ownMisuses() {
    return List.of(
        "select email, count(*) from customer group by rollup (1)",
        "select id from customer c where to_jsonb(c) ->> 'ssn' like '%1'",
        "select id from customer c where row(c.*)::text like '%1'",
        "select count(distinct c) from (select email from customer) c",
        "select * from (select to_jsonb(c) as j from customer c) x where j ->> 'ssn' = '1'");
  }

  @Override
  public List<String> ownReads() {
    return List.of(
        "table customer",
        "select table_to_xml('contact', true, true, '')",
        "select table_to_xml('audit_log', true, true, '')",
        "select fetched()",
        "select * from (table customer) x",
        "select c.to_json from customer c",
        "select j from (customer c cross join names n) j",
        "select b from customer c (a, z, b)",
        "select e from copied",
        "select email from child",
        "select * from only customer",
        "select mail(1)",
        "select whole()",
        "select * from computed",
        "select * from rows",
        "select shout from derived",
        "select public.customer.email from public.customer",
        "select c from customer * c",
        "select delete from customer delete",
        "select c from customer c tablesample system (100)",
        "select x from customer c, lateral unnest(array[c.*]) x",
        "select histogram_bounds from pg_stats where tablename = 'customer'");
  }

  @Test
  void nullStaysNullIndexesAreUsedAndOtherColumnsKeepTheirKey() {
    String url =
        database()
            .fresh(
                "create table customer (id int primary key, name text, email text)",
                "insert into customer select n, 'n', case when n > 1 then 'e' end from generate_series(1, 20000) n",
                "analyze");
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_MASK", "customer.email"))) {
      assertThat(client.query("select email from customer where id < 3 order by id").body())
          .isEqualTo("email\nNULL\n***");
      assertThat(client.call("explain_query", "query", "select * from customer where id = 5").ok())
          .contains("customer_pkey")
          .doesNotContain("Seq Scan");
      assertThat(
              client
                  .query("select c.name, count(*) from customer c where c.id = 1 group by c.id")
                  .rows())
          .containsExactly(List.of("n", "1"));
      assertThat(
              client
                  .query("select json_agg(t) from (select * from customer where id = 2) t")
                  .cell())
          .contains("***");
      assertThat(
              client
                  .query("select c.* from customer c group by c.id")
                  .error(ErrorKind.QUERY_FAILED))
          .contains("masked columns", "GROUP BY");
      client.query("select table_to_xml('customer', true, true, '')").error(ErrorKind.REFUSED);
    }
  }

  @Test
  void theServersOwnCredentialsAreMaskedWithoutAnyRule() throws SQLException {
    String role = "hashed_" + ProcessHandle.current().pid();
    String url =
        database()
            .fresh(
                "create extension postgres_fdw",
                "create extension dblink",
                "create role " + role + " password '" + MARKER + "'",
                "analyze pg_authid",
                "create server s foreign data wrapper postgres_fdw",
                "create user mapping for public server s options (user 'u', password '"
                    + MARKER
                    + "')",
                "create view remote as select * from dblink('host=h password="
                    + MARKER
                    + "', 'select 1') t (a int)",
                "create view logins as select rolname, rolpassword as x from pg_authid");
    try (McpClient client = McpClient.on(url);
        Connection other = database().connect(url);
        Statement statement = other.createStatement()) {
      statement.execute("begin; alter role " + role + " password $$" + MARKER + "$$");
      for (String sql :
          List.of(
              "select * from pg_authid",
              "select a from pg_authid a",
              "select passwd as x from pg_shadow",
              "select * from logins",
              "select stavalues1 from pg_statistic",
              "select * from pg_user_mapping",
              "select * from pg_user_mappings",
              "select * from information_schema.user_mapping_options",
              "select * from pg_stats where tablename = 'pg_authid'",
              "select definition from pg_views where viewname = 'remote'",
              "select query from pg_stat_activity where datname = current_database()")) {
        assertThat(client.query(sql).ok())
            .as(sql)
            .doesNotContain(MARKER, "SCRAM")
            .contains("masked");
      }
      assertThat(
              client
                  .query(
                      "select rolname from pg_roles; select rolname from pg_authid where rolcanlogin")
                  .blocks())
          .allMatch(block -> block.contains("postgres") && !block.contains("masked"));
      client.query("select table_to_xml('pg_authid', true, true, '')").error(ErrorKind.REFUSED);
      client.query("select 1 from pg_authid where rolpassword like 'S%'").error(ErrorKind.REFUSED);
      assertThat(client.call("describe_table", "tables", "remote").ok())
          .contains("password=***")
          .doesNotContain(MARKER);
      assertThat(client.call("diagnose", "topic", "activity").ok())
          .contains("$$***$$")
          .doesNotContain(MARKER);
    }
  }

  @Test
  void withRulesOthersStatementsShowNoValues() throws SQLException {
    String url = database().fresh("create table customer (id int, email text)");
    try (McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_MASK", "customer.email"));
        Connection other = database().connect(url);
        Statement statement = other.createStatement()) {
      statement.execute("begin; insert into customer values (1, '" + MARKER + "')");
      assertThat(client.call("diagnose", "topic", "activity").ok())
          .contains("insert into customer values (?, ?)")
          .doesNotContain(MARKER);
      assertThat(client.query("select * from pg_stat_activity").ok()).doesNotContain(MARKER);
    }
  }
}
