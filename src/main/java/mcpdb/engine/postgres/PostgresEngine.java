package mcpdb.engine.postgres;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;
import mcpdb.engine.jdbc.HikariSessions;
import mcpdb.engine.sql.SqlEngine;
import mcpdb.engine.sql.SqlEngineDriver;
import mcpdb.engine.sql.SqlReader;

/** PostgreSQL's descriptor. */
public final class PostgresEngine extends SqlEngine {
  static final String SEARCH_PATH = "search_path";

  public PostgresEngine() {
    super("postgresql", List.of("postgres", "postgresql"));
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .alias("database", "dbname")
        .honour(
            SEARCH_PATH,
            "ApplicationName",
            "channelBinding",
            "sslNegotiation",
            "targetServerType",
            "loadBalanceHosts")
        .alias(SEARCH_PATH, "currentSchema", "schema")
        .tlsSetting("ssl")
        .rule(
            "sslaccept",
            (draft, value) -> {
              if (value.equals("strict")) {
                draft.tls.verify(Tls.Mode.VERIFY_FULL);
              }
            })
        .rule("target_session_attrs", PostgresEngine::sessionAttributes)
        .rule("options", PostgresEngine::serverOptions)
        .ignore(
            Texts.words(
                """
                pgbouncer supa pool_mode connection_limit pool_timeout connect_timeout
                socket_timeout loginTimeout statement_cache_size prepareThreshold
                preparedStatementCacheQueries reWriteBatchedInserts stringtype tcpKeepAlive
                keepalives keepalives_idle keepalives_interval keepalives_count
                client_encoding characterEncoding useUnicode readOnly defaultRowFetchSize
                uselibpqcompat workaround pool_max_conns max_idle_connection_lifetime
                max_connection_lifetime"""));
  }

  private static void sessionAttributes(TargetDraft draft, String value) {
    draft.options.put(
        "targetServerType",
        switch (value) {
          case "read-write", "primary" -> "primary";
          case "read-only", "standby" -> "secondary";
          case "prefer-standby" -> "preferSecondary";
          default -> value;
        });
  }

  /**
   * Of the server's settings only the search path is taken, beside the endpoint by which hosted
   * services route.
   */
  private static void serverOptions(TargetDraft draft, String value) {
    Matcher path = Pattern.compile("(?:-c[ +]*|--)search_path=(\\S+)").matcher(value);
    if (path.matches()) {
      draft.options.put(SEARCH_PATH, path.group(1));
    } else if (value.matches("(endpoint|project|reference)=[\\w-]+")) {
      draft.options.put("options", value);
    } else {
      throw ToolException.invalid(
          "the URL option options takes only -c search_path=… or endpoint=….");
    }
  }

  @Override
  public void complete(TargetDraft draft) {
    draft.defaultPort(5432);
    draft.tls.negotiable(Tls.Mode.PREFER);
    if (draft.user.isEmpty()) {
      draft.user = System.getProperty("user.name");
    }
    if (draft.database.isEmpty()) {
      draft.database = "postgres";
    }
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    SqlReader reader =
        new SqlReader(
            new PostgresDialect(),
            HikariSessions.pool(target, settings, new PostgresConnector(target, settings)),
            target,
            settings);
    return new SqlEngineDriver(
        settings, reader, new PostgresInsights(reader, PostgresSyntax.SYNTAX, target));
  }
}
