package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.SqlDriver;
import mcpdb.format.Results;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** What a statement reaches on PostgreSQL, and what it leaves behind. */
class PostgresDefaultsIT {
  private static final String LOCKS =
      "select count(*) from pg_locks where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())";

  private final PostgresDatabase postgres = PostgresDatabase.INSTANCE;

  private static McpClient client(String url, String allowed) {
    return McpClient.start(
        McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_ALLOW_FUNCTIONS", allowed));
  }

  /** The URL of a new account that may read all tables. */
  private String reader(String url) {
    Needs.version(url, "PostgreSQL 14", "pg_read_all_data");
    String role = "r_" + Urls.target(url).database();
    postgres.execute(
        url,
        "create role " + role + " login password 'Passw0rd-1'; grant pg_read_all_data to " + role);
    return Urls.withLogin(url, role, "Passw0rd-1");
  }

  @Test
  void doctorNamesTheTablesThatTheAccountMayNotRead() {
    Needs.version(postgres.url(), "PostgreSQL 14", "pg_read_all_data");

    String url = postgres.fresh("create table granted (id int)");
    String reader = reader(url);
    assertThat(Run.jar(Map.of("DB_URL", reader), "doctor").out())
        .doesNotContain("may not read", "shows no table");
    postgres.execute(
        url,
        "create table later (id int)",
        "revoke pg_read_all_data from " + Urls.target(reader).user(),
        "create schema app",
        "create table app.inv (id int)",
        "grant select on granted, app.inv to public");
    assertThat(Run.jar(Map.of("DB_URL", reader), "doctor").out())
        .contains(
            "this account may not read these tables: app.inv (no USAGE on its schema), later\n");
    assertThat(Run.jar(Map.of("DB_URL", postgres.fresh()), "doctor").out())
        .contains("It shows no table.");
  }

  @Test
  void rowSecurityIsNamedByEveryToolThatItAffectsAndOnlyThere() {
    Needs.version(postgres.url(), "PostgreSQL 15", "security_invoker");

    String url =
        postgres.fresh(
            """
        create table orders as select n as id, n % 2 as tenant from generate_series(1, 1000) n;
        create table open as select 1 as id, 2 as orders;
        alter table orders enable row level security;
        alter table open enable row level security;
        create policy everyone on open using (true);
        create view owners as select * from orders;
        create view callers with (security_invoker = true) as select * from orders;
        create function total() returns bigint language sql as 'select count(*) from orders';
        create function owners_total() returns bigint security definer language sql as 'select count(*) from orders';
        create view through_function as select total()""");
    String note = "row security filters public.orders for this account";
    String reader = reader(url);
    try (McpClient client = McpClient.on(reader);
        McpClient admin = McpClient.on(url)) {
      for (String sql :
          List.of(
              "select count(*) from orders",
              "select count(*) from callers",
              "select total()",
              "table through_function",
              "select count(*) from open, public.orders")) {
        Answer answer = client.query(sql);
        assertThat(answer.cell()).isEqualTo("0");
        assertThat(answer.status()).as(sql).contains(note);
      }
      assertThat(client.call("sample_table", "table", "orders").status()).contains(note);
      assertThat(client.call("sample_table", "table", "orders", "profile", true).status())
          .contains(note);
      assertThat(client.call("explain_query", "query", "select * from orders").status())
          .contains(note);
      assertThat(client.query("select orders from open; select 1 from orders").blocks())
          .satisfiesExactly(
              first -> assertThat(first).doesNotContain("row security"),
              second -> assertThat(second).contains(note));
      for (Answer whole :
          List.of(
              client.query("select count(*) from owners"),
              client.query("select owners_total()"),
              admin.query("select count(*) from orders"))) {
        assertThat(whole.ok()).contains("\n1000\n").doesNotContain("row security");
      }
    }
    assertThat(Run.jar(Map.of("DB_URL", reader), "doctor").out())
        .contains("row security filters these tables", ": orders\n");
  }

  @Test
  void whatReachesAnEffectIsRefusedWithItsChainByEveryTool() {
    Needs.version(postgres.url(), "PostgreSQL 14", "A function body of RETURN");

    String url =
        postgres.fresh(
            """
        create extension dblink;
        create table t (id int);
        create function copies() returns int stable language plpgsql as $$ begin copy t to '/dev/null'; return 1; end $$;
        create function dynamic() returns int language plpgsql as $$ begin execute 'select ' || 1; return 1; end $$;

        create function wrapper() returns int language sql return dynamic();
        create view kills as select pg_terminate_backend(0);
        create view inserts as select dblink_exec('dbname=none', 'insert into t values (1)');
        create view copying as select copies();
        create view slots as select pg_create_physical_replication_slot('s')::text;
        create view volatile as select pg_log_standby_snapshot();

        create view inner_view as select wrapper();
        create view outer_view as select * from t, inner_view""",
            "create function ends() returns bool language sql begin atomic select pg_terminate_backend(0); end",
            "create view standard as select ends()");
    try (McpClient client = McpClient.on(url)) {
      for (String view :
          List.of("kills", "inserts", "copying", "slots", "volatile", "standard", "outer_view")) {
        for (Request request :
            List.of(
                Request.query("select * from t left join " + view + " v on true"),
                Request.of("sample_table", "table", view),
                Request.of("explain_query", "query", "select * from " + view))) {
          assertThat(client.call(request).error(ErrorKind.REFUSED))
              .contains("the view public." + view + " → ");
        }
        client.call("describe_table", "tables", view).ok();
      }
      assertThat(client.query("table outer_view").error(ErrorKind.REFUSED))
          .contains(
              "view public.outer_view → view public.inner_view → function public.wrapper → function public.dynamic runs dynamic SQL");
      postgres.execute(
          url, "create or replace function dynamic() returns int language sql as 'select 1'");
      client.query("table outer_view").ok();
    }
  }

  @Test
  void functionsThatOnlyComputeAndReadRunWithoutALabel() {
    String url =
        postgres.fresh(
            """
        create extension pg_freespacemap;
        create extension sslinfo;
        create table t (id int, comment text, load int);
        insert into t values (1, 'a', 2);
        create function net(n numeric) returns numeric language sql as 'select n/1.19';
        create function fib(n int) returns int language plpgsql as $$ begin if n < 2 then return n; end if; return fib(n - 1) + fib(n - 2); end $$;
        create function summary(out total int, out note text) language plpgsql as $$
          declare r record; begin total := 0;
          for r in select id, comment, load from t order by load loop total := total + r.load; note := r.comment; end loop;
          raise notice 'update done'; exception when others then total := -1; end $$""");
    try (McpClient client = McpClient.on(url)) {
      assertThat(
              client
                  .query(
                      "select round(net(119)), fib(10), s.total, ssl_is_used(), (select count(*) >= 0 from pg_freespace('t')) from summary() s")
                  .rows())
          .containsExactly(List.of("100", "55", "2", "f", "t"));
    }
  }

  @Test
  void aGlobVouchesForASchemasFunctionsButNotForKnownEffectsInIt() {
    String url =
        postgres.fresh(
            "create extension dblink",
            "create function dynamic() returns int language plpgsql as $$ begin execute 'select 1'; return 7; end $$");
    try (McpClient client = client(url, "public.*")) {
      assertThat(client.query("select dynamic()").cell()).isEqualTo("7");
      client.query("select public.dblink_exec('x')").error(ErrorKind.REFUSED);
    }
  }

  @Test
  void noLockOutlivesTheCallWhereverItWasTaken() {
    String url =
        postgres.fresh(
            """
        create function locks(a int) returns bool stable language sql as 'select pg_advisory_lock(a) is not null';
        create function locks(a int, b int) returns bool stable language sql as 'select locks(a)';
        create function step(a int, b int) returns int stable language sql as 'select locks(b)::int';
        create view locking as select locks(1);
        create operator === (leftarg = int, rightarg = int, function = locks);
        create type flag as enum ('up');
        create function to_flag(a int) returns flag stable language sql as $$ select 'up'::flag where locks(a) $$;
        create function to_int(f flag) returns int stable language sql as 'select locks(1)::int';
        create cast (int as flag) with function to_flag;
        create cast (flag as int) with function to_int as implicit;
        create table flags as select 'up'::flag as f;
        create domain checked as int check (locks(value));
        create aggregate total(int) (sfunc = step, stype = int, initcond = 0);
        create table guarded as select 1 as id;
        alter table guarded enable row level security;
        create policy locking on guarded using (locks(id))""");
    String reader = reader(url);
    try (McpClient strict = McpClient.on(reader);
        McpClient trusting = client(reader, "locks")) {
      for (String sql :
          List.of(
              "select locks(1)",
              "select * from locking",
              "select 1 === 1",
              "select 1::flag",
              "select cast(1 as checked)",
              "select total(1)",
              "select * from guarded")) {
        assertThat(strict.query(sql).error(ErrorKind.REFUSED)).contains("pg_advisory_lock");
        trusting.query(sql).ok();
        assertThat(postgres.cells(url, LOCKS)).as(sql).containsExactly("0");
      }
      // An implicit cast stands nowhere in the text.
      strict.query("select f + 1 from flags").ok();
      assertThat(postgres.cells(url, LOCKS)).containsExactly("0");
      strict.query("select 1 / (f + 0 - 1) from flags").error(ErrorKind.QUERY_FAILED);
      assertThat(postgres.cells(url, LOCKS)).containsExactly("0");
    }
  }

  @Test
  void whatAFunctionPreparesOrDeallocatesAffectsNoLaterCall() {
    Needs.version(postgres.url(), "PostgreSQL 16", "pg_log_standby_snapshot");

    String url =
        postgres.fresh(
            """
        create function meddle() returns int language plpgsql as $$ begin deallocate all; execute 'prepare mcp_function_check as select 1'; return 1; end $$;
        create view meddling as select meddle()""");
    try (McpClient client = client(url, "meddle")) {
      for (int i = 0; i < 3; i++) {
        client.call("describe_table", "tables", "meddling").ok();
        client.query("select * from meddling").ok();
        client.query("select pg_log_standby_snapshot()").error(ErrorKind.REFUSED);
        assertThat(client.query("select count(*) from pg_prepared_statements").cell())
            .isEqualTo("0");
      }
    }
  }

  @Test
  void aStatementOverPlainTablesTakesOneRoundTripEvenTheFirstTime() {
    String url =
        postgres.fresh(
            "create table a (id int); create table b (id int); create view v as select abs(id) from a");
    List<String> sent = new ArrayList<>();
    ConnectionTarget target = Urls.target(url);
    try (DatabaseDriver driver = new PostgresEngine().open(target, Calls.settings())) {
      ToIntFunction<String> trips =
          sql -> {
            sent.clear();
            ((SqlDriver) driver).query(Calls.traced(sent), sql, new Results(10, 1000, "")::next);
            return sent.size();
          };
      driver.version(Calls.started());
      assertThat(trips.applyAsInt("select lower(a.id::text) from a join b on a.id = b.id + 1"))
          .isOne();
      assertThat(trips.applyAsInt("select * from v")).isGreaterThan(1);
      assertThat(trips.applyAsInt("select * from v, pg_locks")).isOne();
    }
  }

  @Test
  void aPreambleHoldsForItsCallAlone() {
    String at = "select timestamptz '2024-01-01 20:00+00'";
    try (McpClient client = McpClient.on(postgres.url())) {
      for (String set :
          List.of(
              "set local timezone = 'Asia/Tokyo'",
              "SET TIME ZONE 'Asia/Tokyo'",
              "set timezone to 'Asia/Tokyo'; set lock_timeout = '1s'")) {
        assertThat(client.query(set + "; " + at + "; " + at).blocks())
            .hasSize(2)
            .allMatch(block -> block.contains("2024-01-02 05:00:00+09"));
        assertThat(client.query(at).cell()).isEqualTo("2024-01-01 20:00:00+00");
      }
      assertThat(
              client
                  .call(
                      "explain_query",
                      "query",
                      "set enable_indexscan = off; set enable_bitmapscan = off; select * from people where id = 1")
                  .ok())
          .contains("Seq Scan");
      assertThat(
              client
                  .query("set statement_timeout = '300ms'; select pg_sleep(20)")
                  .error(ErrorKind.TIMED_OUT))
          .contains("300 ms (the query's own)");
      assertThat(client.query("set statement_timeout = '5min'; select 1").error(ErrorKind.REFUSED))
          .contains("30000 ms");
      assertThat(client.query("show statement_timeout").cell()).isEqualTo("30s");
    }
  }

  @Test
  void theServerEndsTheTransactionOfAClientThatHasGoneSilent() throws IOException {
    String url = postgres.fresh("create table t as select 1 as id");
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(url).endpoints().get(0));
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of(
                    "DB_URL",
                    Urls.withAddress(url, proxy.address()),
                    "DB_QUERY_TIMEOUT_MS",
                    "2500"))) {
      proxy.keepServerSideOpen();
      client.send(Request.query("select pg_sleep(1) from t; select 2"));
      await()
          .pollInterval(Duration.ofMillis(20))
          .until(
              () ->
                  !postgres
                      .cells(
                          url,
                          "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()")
                      .isEmpty());
      proxy.swallow();
      await()
          .until(
              () ->
                  postgres
                      .cells(
                          url,
                          "select 1 from pg_stat_activity where xact_start is not null and application_name = 'mcp-db-server' and datname = current_database()")
                      .isEmpty());
    }
  }

  @Test
  void vouchedCodeSaysWhatWasNotCheckedAndWhatWasDiscarded() {
    String url =
        postgres.fresh(
            """
        create extension tablefunc;
        create extension pgcrypto;
        create table invoice as select 1 as tenant;
        alter table invoice enable row level security;
        create policy own on invoice using (tenant::text = current_setting('app.tenant', true));
        create function dynamic() returns int language plpgsql as $$
          declare n int; begin set local jit = off; execute 'select count(*) from invoice' into n; return n; end $$;
        create view counted as select dynamic();
        create function plain() returns int language sql as 'select 1'""");
    try (McpClient client =
        client(reader(url), "public.*,crosstab,set_config,pg_stat_clear_snapshot")) {
      assertThat(client.query("table counted").status())
          .contains(
              "row security was not checked for what function public.dynamic may read",
              "discarded");
      assertThat(
              client
                  .query(
                      "select * from crosstab('select 1, 1, tenant from invoice') t(a int, b int)")
                  .status())
          .contains("row security was not checked for what function crosstab");
      assertThat(
              client
                  .query("select plain(), pg_stat_clear_snapshot(), pgp_sym_encrypt('a', 'b')")
                  .ok())
          .doesNotContain("row security", "discarded");
      assertThat(
              client
                  .query(
                      "select set_config('app.tenant', '1', false); select count(*) from invoice")
                  .blocks())
          .satisfiesExactly(
              first ->
                  assertThat(first)
                      .contains("was discarded when it ended")
                      .doesNotContain("row security"),
              second -> assertThat(second).contains("\n0\n", "row security filters"));
      assertThat(client.query("select count(*) from invoice").cell()).isEqualTo("0");
    }
  }

  @Test
  void aVariableMaySpellAVerbAndARefusalOwnsUpToOverloads() {
    String url =
        postgres.fresh(
            """
        create function one() returns int language plpgsql as $$
          declare n int; cluster int; copy int := 1; notify int; lock int; begin lock := copy; notify := lock; cluster := notify; return cluster; end $$;
        create function fmt(int) returns int language sql as 'select 1';
        create function fmt(text, text) returns void language sql as 'notify log'""");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.query("select one()").cell()).isEqualTo("1");
      assertThat(client.query("select fmt(1)").error(ErrorKind.REFUSED))
          .contains("public.fmt (one of 2 overloads, which are all judged) acts outside");
    }
  }
}
