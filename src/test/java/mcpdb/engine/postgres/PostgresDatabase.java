package mcpdb.engine.postgres;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.contract.HostedSqlDatabase;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.Request;
import mcpdb.testing.Servers;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The PostgreSQL test server. */
public final class PostgresDatabase extends HostedSqlDatabase {
  public static final PostgresDatabase INSTANCE = new PostgresDatabase();

  private PostgresDatabase() {
    super("postgresql", PostgresSyntax.SYNTAX);
  }

  @Override
  protected String server() {
    return Servers.url(
        "postgres",
        () ->
            new GenericContainer<>("postgres:18")
                .withEnv("POSTGRES_PASSWORD", "test-admin")
                .withExposedPorts(5432)
                .withCommand("-c", "shared_preload_libraries=pg_stat_statements")
                .waitingFor(Wait.forLogMessage(".*ready to accept connections.*", 2)),
        "postgres://postgres:test-admin@%s/postgres");
  }

  @Override
  protected String jdbcUrl(ConnectionTarget target) {
    return "jdbc:postgresql://" + target.address() + "/" + target.database();
  }

  @Override
  protected void seed(String url) {
    execute(
        url,
        """
        create extension pg_stat_statements;
        create table people (id int primary key, name text);
        insert into people values (1, 'Ada'), (2, 'Li');
        create table t (id int primary key, v int);
        insert into t values (1, 1), (2, 2);
        create sequence s;
        create table user_info (id bigint primary key, person_id int references people);
        comment on table user_info is '用户信息表';
        create table big as select n as id, md5(n::text) as label from generate_series(1, 1000000) n;
        analyze""",
        "create role " + READER + " login password '" + READER_PASSWORD + "'",
        "grant select on all tables in schema public to " + READER);
  }

  @Override
  public String series(int count) {
    return "generate_series(1, " + count + ") n";
  }

  @Override
  public Map<String, String> exactValues() {
    return Map.of(
        "9007199254740993::bigint", "9007199254740993",
        "date '2024-03-01'", "2024-03-01",
        "timestamp '2024-03-10 02:30:00.123456'", "2024-03-10 02:30:00.123456",
        "timestamptz '2024-03-10 02:30:00+00'", "2024-03-10 02:30:00+00",
        "'{\"n\": 9007199254740993}'::jsonb", "{\"n\": 9007199254740993}",
        "array[12345678901234567890.123]", "{12345678901234567890.123}",
        "'NaN'::float", "NaN",
        "'infinity'::date", "infinity",
        "'\\x00ff'::bytea", "0x00ff",
        "0.1::float + 0.2::float", "0.30000000000000004");
  }

  @Override
  public String failsIfReadToTheEnd() {
    return "select id, 1 / (case when count_up < 5000 then 1 else 0 end) from (select id, row_number() over () as count_up from big) b";
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.of(Request.query("select pg_sleep(61)"));
  }

  @Override
  protected String slowReadSessions() {
    return "select pid from pg_stat_activity where datname = current_database() and state <> 'idle' and query like '%pg_sleep(6' || '1)%'";
  }

  @Override
  public List<Request> hugeReads() {
    return List.of(
        Request.query("select n, repeat('x', 5000000) from " + series(200)),
        Request.query("select repeat('x', 300000000)"),
        Request.query(
            "with recursive r(n) as (select 1 union all select n + 1 from r) select * from r"));
  }

  @Override
  public Map<String, String> writesForLayerTwo() {
    return Map.of(
        "update t set v = 0", "cannot execute UPDATE in a read-only transaction [25006]",
        "create table t2 (a int)", "[25006]",
        "select nextval('s')", "[25006]",
        // The first statement runs, and is undone before the second can commit it.
        "explain analyze select * into t2 from t ;; commit", "[25P01]\nThis was statement 2 of 2",
        "select 1; commit; begin read write; update t set v = 0; commit", "Refused",
        "commit ;; update t set v = 0", "[25P01]",
        "set transaction read write ;; update t set v = 0 ;; commit", "[25001]",
        "select 1 /*", "Refused");
  }

  @Override
  public Object fingerprint() {
    return cells(
        url(),
        "select sum(v), to_regclass('t2'), (select is_called from s), (select count(*) from pg_replication_slots) from t");
  }
}
