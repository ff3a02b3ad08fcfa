package mcpdb.engine.sqlite;

import java.util.List;
import java.util.Map;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Tls;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;
import mcpdb.engine.jdbc.HikariSessions;
import mcpdb.engine.sql.SqlEngine;
import mcpdb.engine.sql.SqlEngineDriver;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlReader;

/** SQLite's descriptor. */
public final class SqliteEngine extends SqlEngine {
  /** The built-in sample. No URL leads here, since every other target's path is absolute. */
  public static final ConnectionTarget SAMPLE =
      new ConnectionTarget(
          "sqlite",
          "sqlite",
          List.of(),
          Route.DIRECT,
          "",
          Secret.NONE,
          "sample shop, in memory",
          new Tls(Tls.Mode.DISABLE, null),
          Map.of());

  public SqliteEngine() {
    super("sqlite", List.of("sqlite", "sqlite3"));
  }

  @Override
  public UrlStyle urlStyle() {
    return UrlStyle.FILE;
  }

  @Override
  public UrlOptions urlOptions() {
    return new UrlOptions()
        .ignore(
            Texts.words(
                """
                mode cache readonly open_mode busy_timeout timeout foreign_keys journal_mode
                synchronous connection_limit socket_timeout uri"""));
  }

  @Override
  public void complete(TargetDraft draft) {
    draft.tls.byDefault(Tls.Mode.DISABLE);
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    SqliteFile file = new SqliteFile(target);
    SqlReader reader =
        new SqlReader(file, HikariSessions.pool(target, settings, file), target, settings);
    Account none =
        new Account(
            "",
            "",
            false,
            List.of(),
            "",
            target.equals(SAMPLE) ? "" : "SQLite has no accounts; the file is opened read-only.");
    return new SqlEngineDriver(
        settings,
        reader,
        new SqlInsights(
            () -> new SqlitePlanner(reader),
            () -> new SqliteHealth(reader),
            lease -> none,
            (lease, request, raw) -> SqliteCatalog.complete(reader, lease, request, raw)));
  }
}
