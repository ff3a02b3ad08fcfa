package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

/** Ways of writing routines that are common in real schemas. */
class RoutineBodiesIT {
  @Test
  void postgresFunctionsThatOnlyReadRun() {
    String url =
        PostgresDatabase.INSTANCE.fresh(
            """
            create table t as select 7 as id;
            create function field(t) returns int language sql as 'select $1.id';
            create function nothing() returns void language sql as '';
            create procedure doubles(inout n int) language plpgsql as $$ begin n := 2 * n; end $$;
            create function calls(n int) returns int language plpgsql as $$ declare a int; comment text; begin call doubles(n); return n; end $$;
            create function magnitude(int) returns int immutable strict language internal as 'int4abs'""");
    try (McpClient client = McpClient.on(url)) {
      assertThat(
              client
                  .query("select field(t), calls(2), magnitude(-1), nothing() is null from t")
                  .rows()
                  .get(0))
          .startsWith("7", "4", "1");
    }
  }

  @Test
  void noLabelHidesAnEffectOnPostgres() {
    String url =
        PostgresDatabase.INSTANCE.fresh(
            """
            create table t as select 7 as id;
            create function locks() returns int stable language sql as 'select 1 from pg_advisory_lock(1)';
            create view locking as select locks();
            create function field(t) returns int stable language sql as 'select $1.id + locks()';
            create function loops() returns int stable language plpgsql as $$ begin for i in 1..locks() loop null; end loop; return 1; end $$;
            create procedure acts() language sql as 'select locks()';
            create function calls() returns int language plpgsql as $$ begin call acts(); return 1; end $$;
            create extension tablefunc;
            create function pivot(text) returns setof tablefunc_crosstab_2 stable strict language c as '$libdir/tablefunc', 'crosstab'""");
    try (McpClient client = McpClient.on(url)) {
      Map.of(
              "select field(t) from t",
              "pg_advisory_lock",
              "select loops()",
              "pg_advisory_lock",
              "select calls()",
              "procedure public.acts → function public.locks",
              "select pivot('table locking')",
              "public.pivot → function crosstab",
              "select table_to_xml('locking', true, true, '')",
              "view public.locking",
              "select table_to_xml(('lock' || 'ing')::regclass, true, true, '')",
              "cannot be checked",
              "select schema_to_xml('public', true, true, '')",
              "cannot be checked")
          .forEach(
              (sql, finding) ->
                  assertThat(client.query(sql).error(ErrorKind.REFUSED)).contains(finding));
    }
  }

  @Test
  void aMysqlFunctionIsJudgedByTheProceduresThatItCalls() {
    for (MysqlDatabase database : List.of(MysqlDatabase.MYSQL, MysqlDatabase.MARIADB)) {
      String url =
          database.fresh(
              "create procedure doubles(inout n int) set n = 2 * n",
              "create function reading(start int) returns int no sql begin call doubles(start); return start; end",
              "create procedure acts() set div_precision_increment = 4",
              "create function acts() returns int no sql return 1",
              "create function bare() returns int no sql begin call acts; return 1; end",
              "create function lost() returns int no sql begin call missing(); return 1; end");
      try (McpClient client = McpClient.on(url)) {
        assertThat(client.query("select reading(2), acts()").rows())
            .containsExactly(List.of("4", "1"));
        assertThat(client.query("select bare()").error(ErrorKind.REFUSED))
            .contains("→ procedure ", "changes a setting");
        assertThat(client.query("select lost()").error(ErrorKind.REFUSED))
            .contains("does not exist");
      }
    }
  }
}
