package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.OwnClient;
import mcpdb.testing.Programs;
import mcpdb.testing.Request;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** The product answers as psql does, wherever a setting was made. */
class PostgresOwnClientIT {
  private static final PostgresDatabase ADMIN = PostgresDatabase.INSTANCE;
  private static final String DAYS = "select '01/02/03'::date - '2001-01-01'::date";
  private static final String DATES =
      DAYS
          + "\n"
          + """
      select count(*) from events where at >= '2024-01-02'
      select at, at::date, date_trunc('day', at), extract(timezone from at), current_setting('TimeZone') from events
      """;
  private static final String VALUES =
      """
      select interval '1 year 2 months -3 days 04:05:06.7', '-1 2:03:04'::interval
      select 0.1::float8 + 0.2, 1 / 3::float4, 1e100::float8, point(1 / 3.0, 2), 1.50::numeric, 12.5::money
      select current_schemas(false), which from place
      select true, array['a b', null], '{a,NULL}'::text[], row(1, 'x'), '{"a": 1.0}'::jsonb, 'é订单😀', 'a' < 'B'
      select 1 where null::int = null
      select to_tsvector('Häuser running'), array['\\x00ff'::bytea], '0044-03-15 BC'::date, '24:00'::time
      select quote_ident('a'), '12:00'::timetz - interval '0', '2024-01-01 00:00 EST'::timestamptz
      """;
  private static final String SCHEMA =
      """
      create table events as select timestamptz '2024-01-01 20:00+00' as at;
      create table place as select 'public' as which;
      create schema other;
      create table other.place as select 'other' as which;
      create role ann login password 'pw' in role pg_read_all_data""";

  private static OwnClient psql(String url) {
    // Dates are printed in ISO form, as documented. Naming only the form keeps the order.
    return new OwnClient(
        List.of(
            Programs.debian("psql", "postgresql-client").toString(),
            url,
            "-XqAt",
            "-F",
            "\t",
            "-c",
            "set datestyle = iso",
            "-c"),
        Map.of("PGCLIENTENCODING", "UTF8"));
  }

  private static void assertDates(String url, String zone, int days) {
    assertThat(psql(url).answer(DAYS + ", current_setting('TimeZone')"))
        .isEqualTo(days + "\t" + zone);
    psql(url).assertSameAnswers(url, DATES);
  }

  private static String reader(LocalServer server) {
    return Urls.withLogin(server.url(), "ann", "pw");
  }

  /** The server reads its files a moment after it is told to. */
  private static void reload(LocalServer server, String zone) {
    ADMIN.cells(server.url(), "select pg_reload_conf()");
    await().until(() -> psql(server.url()).answer("show timezone").equals(zone));
  }

  @Test
  void settingsFromTheFilesTheDatabaseAndTheRoleGiveTheAnswersOfPsql() throws IOException {
    Needs.version(ADMIN.url(), "PostgreSQL 14", "pg_read_all_data");

    try (LocalServer server = new LocalServer("postgres")) {
      String admin = server.url();
      String url = reader(server);
      ADMIN.execute(admin, SCHEMA);
      Files.writeString(
          Path.of(ADMIN.cells(admin, "show config_file").get(0)),
          "timezone = 'Asia/Tokyo'\ndatestyle = 'SQL, DMY'\nintervalstyle = sql_standard\n",
          StandardOpenOption.APPEND);
      reload(server, "Asia/Tokyo");
      assertDates(url, "Asia/Tokyo", 761);

      ADMIN.execute(
          admin,
          "alter system set timezone = 'Asia/Kathmandu'",
          "alter system set datestyle = 'Postgres, YMD'");
      reload(server, "Asia/Kathmandu");
      assertDates(url, "Asia/Kathmandu", 33);

      ADMIN.execute(
          admin,
          "alter role all set timezone = '<+0330>-3:30'; alter role all set datestyle = 'NonEuropean'");
      assertDates(url, "<+0330>-3:30", 731);

      ADMIN.execute(
          admin,
          "alter database postgres set timezone = 'America/Lima'; alter database postgres set datestyle = 'ISO, DMY'");
      assertDates(url, "America/Lima", 761);

      // A style without an order hides the database's, and leaves the server's.
      ADMIN.execute(
          admin,
          "alter role ann set timezone = 'Pacific/Chatham'; alter role ann set datestyle = 'SQL'");
      assertDates(url, "Pacific/Chatham", 33);

      ADMIN.execute(
          admin,
          """
          alter role ann in database postgres set timezone = 'Europe/Berlin';
          alter role ann in database postgres set datestyle = 'German';
          alter role ann set extra_float_digits = -3;
          alter role ann set search_path = other, public;
          alter role ann set array_nulls = off;
          alter role ann set transform_null_equals = on;
          alter role ann set quote_all_identifiers = on;
          alter role ann set timezone_abbreviations = 'Australia';
          alter database postgres set bytea_output = escape;
          alter database postgres set client_encoding = latin1;
          alter database postgres set default_text_search_config = german""");
      assertDates(url, "Europe/Berlin", 761);
      psql(url).assertSameAnswers(url, VALUES);
    }
  }

  @Test
  void settingsFromTheCommandLineHoldWithTlsAndBehindPgBouncer() throws IOException {
    Needs.version(ADMIN.url(), "PostgreSQL 17", "Direct TLS");

    TestAuthority authority = TestAuthority.get();
    try (LocalServer server =
            new LocalServer(
                "postgres",
                "--timezone=Asia/Tokyo",
                "--datestyle=SQL,DMY",
                "--ssl=on",
                "--ssl_cert_file=" + authority.certificate(),
                "--ssl_key_file=" + authority.key());
        LocalServer bouncer =
            new LocalServer(
                "pgbouncer", "host=127.0.0.1 port=" + server.port() + " user=ann password=pw")) {
      ADMIN.execute(server.url(), SCHEMA);
      String url = Urls.withAddress(reader(server), "localhost:" + server.port());
      String verified =
          "sslmode=verify-full&channel_binding=require&sslrootcert=" + authority.authority();
      assertDates(url + "?sslmode=disable", "Asia/Tokyo", 761);
      for (String options :
          List.of("sslmode=prefer", verified, verified + "&sslnegotiation=direct")) {
        psql(url)
            .assertSameAnswers(
                url + "?" + options,
                DATES + "select ssl from pg_stat_ssl where pid = pg_backend_pid()");
      }
      assertCancellable(url + "?" + verified, server.url());

      assertDates(bouncer.url(), "Asia/Tokyo", 761);
      try (McpClient client = McpClient.on(bouncer.url())) {
        for (int i = 0; i < 2; i++) {
          psql(bouncer.url()).answer("set datestyle = 'ISO, YMD'; set timezone = 'America/Lima'");
          assertThat(client.query(DAYS + ", current_setting('TimeZone')").rows())
              .containsExactly(List.of("761", "Asia/Tokyo"));
        }
      }
    }
  }

  private static void assertCancellable(String url, String admin) {
    String sleepers = "select pid from pg_stat_activity where wait_event = 'PgSleep'";
    try (McpClient client = McpClient.on(url)) {
      long call = client.send(Request.query("select pg_sleep(61)"));
      await().until(() -> ADMIN.cells(admin, sleepers).size() == 1);
      client.cancel(call);
      await().until(() -> ADMIN.cells(admin, sleepers).isEmpty());
    }
  }

  @Test
  void aDatabaseThatHoldsOtherBytesThanUtf8IsListedDescribedAndReadExactly() {
    String name = Urls.target(ADMIN.url()).database() + "_bytes";
    ADMIN.execute(
        ADMIN.url(),
        "create database "
            + name
            + " encoding 'SQL_ASCII' lc_collate 'C' lc_ctype 'C' template template0");
    String url = Urls.withDatabase(ADMIN.url(), name);
    ADMIN.execute(
        url,
        """
        create table menu (id int, dish text);
        insert into menu values (1, E'caf\\xe9'), (2, 'café 订单 \uFFFD');
        comment on table menu is E'caf\\xe9 prices';
        create table "订单" (id int);
        do $$ begin
          execute format('alter table menu add %I int default 7', E'co\\xfbt');
          execute format('create table %I (guest int)', E'h\\xf4tel');
        end $$""");
    ConnectionTarget direct = Urls.target(url);
    Endpoint server = direct.endpoints().get(0);
    String password = direct.credential().current().reveal();
    String upstream =
        "host="
            + server.host()
            + " port="
            + server.port()
            + " user="
            + direct.user()
            + (password.isEmpty() ? "" : " password=" + password);
    try (LocalServer bouncer = new LocalServer("pgbouncer", upstream)) {
      for (String way : List.of(url, Urls.withDatabase(bouncer.url(), name))) {
        try (McpClient client = McpClient.on(way)) {
          assertThat(client.call("list_tables").ok())
              .contains("caf\uFFFD prices", "h\uFFFDtel", "订单");
          assertThat(client.call("search_schema", "text", "prices").ok()).contains("menu");
          assertThat(
                  client.call("describe_table", "tables", List.of("menu", "订单", "h\uFFFDtel")).ok())
              .contains("co\uFFFDt", "订单", "guest");
          assertThat(client.call("sample_table", "table", "menu").ok()).contains("0x636166e9");
          client.query("select 1 / 0").error(ErrorKind.QUERY_FAILED);
          assertThat(client.query("select * from menu order by id; select 2").rows())
              .containsExactly(
                  List.of("1", "0x636166e9", "7"), List.of("2", "café 订单 \uFFFD", "7"));
          assertThat(client.query("select id from menu where dish like 'café 订%'").cell())
              .isEqualTo("2");
          assertThat(client.query("select id from menu where dish = E'caf\\xe9'").cell())
              .isEqualTo("1");
        }
      }
    }
  }
}
