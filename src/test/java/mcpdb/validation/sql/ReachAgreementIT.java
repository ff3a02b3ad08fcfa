package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import mcpdb.ApplicationFactory;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.ConnectionLimit;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.SqlDriver;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.format.Results;
import mcpdb.json.Json;
import mcpdb.testing.Calls;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/**
 * Generates FROM clauses around views over a function that counts as having an effect and fails
 * with a marker. The engine must never reach the marker. The properties {@code agreement.inputs}
 * and {@code agreement.seed} set the number and the choice of statements.
 */
class ReachAgreementIT {
  private static final String MARKER = "the marker ran";

  @Test
  void postgresRunsNoViewThatTheAnalysisMissed() {
    check(
        PostgresDatabase.INSTANCE,
        "create function marker() returns int language plpgsql as $$ begin execute 'select 1'; raise exception '"
            + MARKER
            + "'; end $$");
  }

  @Test
  void mysqlRunsNoViewThatTheAnalysisMissed() {
    checkFlavour(MysqlDatabase.MYSQL);
  }

  @Test
  void mariadbRunsNoViewThatTheAnalysisMissed() {
    checkFlavour(MysqlDatabase.MARIADB);
  }

  private static void checkFlavour(MysqlDatabase database) {
    check(
        database,
        "create function marker() returns int no sql begin if false then set div_precision_increment = 4; end if; signal sqlstate '45000' set message_text = '"
            + MARKER
            + "'; return 1; end");
  }

  private static void check(SqlDatabase database, String marker) {
    boolean postgres = database instanceof PostgresDatabase;
    String quote = postgres ? "\"" : "`";
    String url =
        database.fresh(
            "create table t (id int primary key, 'is' int, 'not' int, 'with' int)"
                .replace("'", quote),
            "insert into t values (1, 1, 1, 1)",
            marker);
    for (String view : FromClauses.VIEWS) {
      database.execute(
          url, "create view " + quote + view + quote + " as select id from t where marker() = 1");
    }
    ConnectionTarget target = Urls.target(url);
    int inputs = Integer.getInteger("agreement.inputs", 1000);
    FromClauses clauses =
        new FromClauses(
            new Random(Long.getLong("agreement.seed", 1)),
            postgres,
            postgres ? "public" : target.database());
    DriverSettings vouching =
        new DriverSettings(
            Limits.DEFAULT.connectTimeoutMillis(), Set.of("marker"), new ConnectionLimit());
    List<String> missed = new ArrayList<>();
    int stopped = 0;
    int passed = 0;
    try (DatabaseDriver strict =
            ApplicationFactory.engines().of(target).open(target, Calls.settings());
        DatabaseDriver trusting = ApplicationFactory.engines().of(target).open(target, vouching)) {
      for (int i = 0; i < inputs; i++) {
        String sql = clauses.next();
        String failure = failure(strict, sql);
        if (failure.contains(MARKER)) {
          missed.add(Json.write(sql));
        }
        passed += failure.isEmpty() ? 1 : 0;
        stopped += failure.contains(".marker ") && failure(trusting, sql).contains(MARKER) ? 1 : 0;
      }
    }
    System.out.println(
        target.address()
            + ": of "
            + inputs
            + " inputs, "
            + passed
            + " ran, "
            + stopped
            + " were kept from the marker and "
            + missed.size()
            + " reached it");
    assertThat(missed.stream().sorted(Comparator.comparing(String::length)).limit(5)).isEmpty();
    assertThat(Math.min(stopped, passed))
        .as("inputs of either kind that the engine accepts")
        .isGreaterThan(inputs / 20);
  }

  /** Empty if the statement ran. */
  private static String failure(DatabaseDriver driver, String sql) {
    try {
      ((SqlDriver) driver).query(Calls.started(), sql, new Results(10, 10_000, "")::next);
      return "";
    } catch (ToolException e) {
      return e.reply();
    }
  }
}
