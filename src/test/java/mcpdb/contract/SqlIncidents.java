package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import mcpdb.testing.Incidents;

/** An administrator's hand on a SQL server whose incidents are staged. */
public record SqlIncidents(SqlDatabase engine, String url) {
  public void run(String... statements) {
    engine.execute(url, statements);
  }

  public void repeat(int times, String statement) {
    run(Collections.nCopies(times, statement).toArray(String[]::new));
  }

  /** Runs statements, and another when the incident is over. */
  public Incidents.Staging until(String undo, String... statements) {
    return scene -> {
      scene.afterwards(() -> run(undo));
      run(statements);
    };
  }

  /** A session that has run the statements, and stays open. */
  public Statement session(Incidents.Scene scene, String... statements) throws SQLException {
    Connection connection = engine.connect(url);
    scene.afterwards(() -> connection.abort(Runnable::run));
    Statement statement = connection.createStatement();
    for (String sql : statements) {
      statement.execute(sql);
    }
    return statement;
  }

  public void hang(Incidents.Scene scene, int sessions, String sql) throws SQLException {
    for (int i = 0; i < sessions; i++) {
      Statement statement = session(scene);
      scene.inBackground(() -> statement.execute(sql));
    }
  }

  /** Two transactions update two rows of a table in opposite orders. */
  public void deadlock(Incidents.Scene scene, String table) throws SQLException {
    String update = "update " + table + " set n = n + 1 where id = ";
    Statement first = session(scene, "begin", update + 1);
    Statement second = session(scene, "begin", update + 2);
    scene.inBackground(() -> first.execute(update + 2));
    scene.inBackground(() -> second.execute(update + 1));
  }

  /**
   * Runs a workload, applies every drop that diagnose then advises, and returns those. Of two
   * indexes named twin_…, either may serve.
   */
  public List<String> assertDropsKeepPlans(
      Incidents incidents,
      String table,
      String explain,
      List<String> planColumns,
      List<String> workload,
      Runnable awaitCounts)
      throws SQLException {
    run(workload.toArray(String[]::new));
    awaitCounts.run();
    List<String> before = plans(explain, planColumns, workload);
    List<String> drops =
        incidents
            .diagnose("topic", "indexes")
            .lines()
            .filter(line -> line.startsWith("DROP INDEX") && line.contains(table))
            .toList();
    run(drops.toArray(String[]::new));
    assertThat(plans(explain, planColumns, workload)).isEqualTo(before);
    return drops;
  }

  private List<String> plans(String explain, List<String> columns, List<String> workload)
      throws SQLException {
    List<String> plans = new ArrayList<>();
    try (Connection connection = engine.connect(url);
        Statement statement = connection.createStatement()) {
      for (String sql : workload) {
        ResultSet rows = statement.executeQuery(explain + " " + sql);
        while (rows.next()) {
          for (String column : columns) {
            plans.add(
                sql + ": " + String.valueOf(rows.getString(column)).replaceAll("twin_\\w", "twin"));
          }
        }
      }
    }
    return plans;
  }

  /**
   * A table whose indexes tempt to wrong drops: a prefix that orders by the key, an order of its
   * own, and twins.
   */
  public void createShelf() {
    run(
        "create table shelf (id int primary key, a int, b int, c int, d int, e int, name varchar(40))",
        "insert into shelf select n, n % 50, n % 1000, n % 700, n, n % 900, concat('name ', n) from "
            + engine.series(20_000),
        "create index shelf_a on shelf (a)",
        "create index shelf_a_name on shelf (a, name)",
        "create index shelf_twin_x on shelf (b)",
        "create index shelf_twin_y on shelf (b)",
        "create index shelf_c_d on shelf (c, d)",
        "create index shelf_idle on shelf (e)",
        "create index shelf_name on shelf (name)");
  }

  public static final List<String> SHELF_WORKLOAD =
      List.of(
          "select id from shelf where a = 7 order by id limit 5",
          "select count(*) from shelf where a = 7",
          "select name from shelf where a = 7 order by name limit 5",
          "select * from shelf where b = 7",
          "select * from shelf where c = 7 and d > 100",
          "select * from shelf where name = 'name 7'");

  /**
   * While a session keeps scanning the table stock, a window shows that, and not the sleep that
   * ended before it.
   */
  public void assertWindowShowsWhatRunsNow(Incidents incidents) throws SQLException {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      Statement scanner = session(scene);
      scene.inBackground(
          () -> {
            while (true) {
              scanner.execute("select * from stock where note = 'x'");
            }
          });
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () ->
                  assertThat(incidents.diagnose("topic", "slow_queries", "seconds", 1))
                      .containsPattern(
                          "WARNING: .* in the last [\\d.]+ s: .*(?i:from stock where note)")
                      .doesNotContainIgnoringCase("sleep"));
    }
  }
}
