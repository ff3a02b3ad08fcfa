package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.testing.OwnClient;
import mcpdb.testing.Programs;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The product answers as the mariadb client does, whatever the server sets for its sessions. */
class MysqlOwnClientIT {
  private static final Map<String, String> ODD_SETTINGS =
      Map.of(
          "time_zone", "'+05:45'",
          "lc_time_names", "'de_DE'",
          "div_precision_increment", "7",
          "default_week_format", "3",
          "group_concat_max_len", "6",
          "sql_mode", "'PIPES_AS_CONCAT,HIGH_NOT_PRECEDENCE,NO_UNSIGNED_SUBTRACTION,REAL_AS_FLOAT'",
          "collation_server", "'latin1_german2_ci'");
  private static final String STATEMENTS =
      """
      select at, date(at), unix_timestamp('2024-01-02'), from_unixtime(0), @@time_zone from events
      select count(*) from events where at >= '2024-01-02'
      select monthname('2024-03-01'), date_format('2024-03-01', '%W'), week('2021-01-03'), 2 / 3
      select 'a' || 'b', not 1 between -5 and 5, cast(0 as unsigned) - 1, group_concat(word order by word) from events
      select word, word = 'MUELLER', hex(word), flag, ratio, yr, span, zero from events
      select 'a' = 'A', 'a' = 'a ', 'ß' = 'ss', 'é' = 'e', monthname('2024-03-01') = 'märz', 'é订单'
      select 0.1e0 + 0.2e0, 1e100, 1.50, json_object('a', 1.0), @@character_set_database
      """;

  static Stream<Arguments> servers() {
    return Stream.of(MysqlDatabase.MYSQL, MysqlDatabase.MARIADB)
        .flatMap(
            database ->
                Stream.of(
                        "",
                        "set names utf8mb4 collate utf8mb4_bin, time_zone = '-08:00', lc_time_names = 'fr_FR'",
                        "set names utf8 collate utf8_bin",
                        "set collation_connection = utf8_unicode_ci, autocommit = 0")
                    .map(init -> Arguments.of(Named.of(database.name(), database), init)));
  }

  @ParameterizedTest
  @MethodSource("servers")
  void serverSettingsAndInitConnectGiveTheAnswersOfTheClient(MysqlDatabase database, String init) {
    String admin =
        database.fresh(
            "alter database character set latin1 collate latin1_german2_ci",
            "set time_zone = '+00:00', sql_mode = ''",
            "create table events (at timestamp, word varchar(9), flag tinyint(1), ratio float, yr year, span time, zero date)",
            "insert into events values ('2024-01-01 20:00', 'Müller', 5, 1 / 3, 2024, '-100:00', '0000-00-00')");
    // An administrator's login skips init_connect.
    ConnectionTarget reader = Urls.target(database.readerUrl().orElseThrow());
    String name = Urls.target(admin).database();
    database.execute(admin, "grant select on " + name + ".* to " + reader.user());
    Map<String, String> settings = new HashMap<>(ODD_SETTINGS);
    settings.put("init_connect", '"' + init + '"');
    List<String> restore = new ArrayList<>();
    try {
      settings.forEach(
          (setting, value) -> {
            String before = database.cells(admin, "select @@global." + setting).get(0);
            restore.add(
                "set global "
                    + setting
                    + " = "
                    + (before.matches("\\d+") ? before : '"' + before + '"'));
            database.execute(admin, "set global " + setting + " = " + value);
          });
      // This client logs in with MariaDB's default collation; MySQL's own client has MySQL's.
      OwnClient client = client(reader, name, init.isEmpty() ? "set names utf8mb4" : "do 0");
      assertThat(client.answer("select 2 / 3")).isEqualTo("0.6666667");
      client.assertSameAnswers(
          Urls.withDatabase(database.readerUrl().orElseThrow(), name), STATEMENTS);
    } finally {
      database.execute(admin, restore.toArray(String[]::new));
    }
  }

  private static OwnClient client(ConnectionTarget account, String database, String first) {
    Endpoint server = account.endpoints().get(0);
    return new OwnClient(
        List.of(
            Programs.debian("mariadb", "mariadb-client-core").toString(),
            "--no-defaults",
            "--protocol=tcp",
            "--host=" + server.host(),
            "--port=" + server.port(),
            "--user=" + account.user(),
            "--database=" + database,
            "--default-character-set=utf8mb4",
            "--init-command=" + first,
            "-NBre"),
        Map.of("MYSQL_PWD", account.credential().current().reveal()));
  }
}
