package mcpdb.engine.postgres;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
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
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlReader;

/** PostgreSQL's descriptor. */
public final class PostgresEngine extends SqlEngine {
  static final String SEARCH_PATH = "search_path";
  static final String TIME_ZONE = "TimeZone";

  /** Present when the URL says that a pooler shares the session with others. */
  static final String POOLED = "pgbouncer";

  private static final Pattern SERVER_OPTION =
      Pattern.compile(
          "\\G[ +]*+(?:(?:-c[ +]*+|--)([\\w-]++)=((?:(?!\\+-[c-])\\S)++)|((?:endpoint|project|reference)=[\\w-]++))");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})\\s*(ms|s|min|h|)");

  public PostgresEngine() {
    super("postgresql", List.of("postgres", "postgresql"));
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .alias("database", "dbname")
        .honour(
            SEARCH_PATH,
            TIME_ZONE,
            LibpqDefaults.SERVICE,
            LibpqDefaults.PASSFILE,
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
        .rule("host", PostgresEngine::host)
        .rule("hostaddr", PostgresEngine::address)
        .rule(ConnectionTarget.TIME_LIMIT, PostgresEngine::timeLimit)
        .rule(
            POOLED,
            (draft, value) ->
                draft.options.compute(
                    POOLED, (name, earlier) -> UrlOptions.flag(POOLED, value) ? "" : null))
        .rule(
            "gssencmode",
            (draft, value) -> {
              if (!value.matches("disable|allow|prefer")) {
                throw ToolException.invalid(
                    "the URL option gssencmode asks for Kerberos, which is not supported. Use sslmode.");
              }
            })
        .tlsCheck("trustServerCertificate", true, Tls.Mode.REQUIRE)
        .alias("sslrootcert", "rootCertificate")
        .ignore(
            Texts.words(
                """
                supa pool_mode connection_limit pool_timeout connect_timeout
                socket_timeout loginTimeout statement_cache_size prepareThreshold
                preparedStatementCacheQueries reWriteBatchedInserts stringtype tcpKeepAlive
                keepalives keepalives_idle keepalives_interval keepalives_count
                client_encoding characterEncoding useUnicode readOnly defaultRowFetchSize
                uselibpqcompat workaround pool_max_conns max_idle_connection_lifetime
                max_connection_lifetime serverVersion charset
                encoding pool pooling pool_size minPoolSize maxPoolSize minimumPoolSize maximumPoolSize
                timeout commandTimeout includeErrorDetail fallback_application_name tcp_user_timeout
                sslcompression prepared_statements pool_min_conns pool_max_conn_lifetime
 pool_max_conn_idle_time pool_health_check_period default_query_exec_mode
 statement_cache_capacity statement_cache_mode prefer_simple_protocol binary_parameters"""));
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

  /** A host that is a path is the folder of a socket. */
  private static void host(TargetDraft draft, String value) {
    if (value.startsWith("/")) {
      draft.socket = value;
    } else {
      draft.hosts(value);
    }
  }

  private static void address(TargetDraft draft, String value) {
    if (!value.matches("[\\d.]{7,15}|[\\da-fA-F]*:[\\da-fA-F:.]+")) {
      throw ToolException.invalid("the URL option hostaddr takes one IP address.");
    }
    draft.address = value;
  }

  private static void timeLimit(TargetDraft draft, String value) {
    Matcher time = DURATION.matcher(value);
    if (!time.matches()) {
      throw ToolException.invalid(
          "the URL option statement_timeout takes milliseconds, or a time such as 30s.");
    }
    long unit = Map.of("s", 1000L, "min", 60_000L, "h", 3_600_000L).getOrDefault(time.group(2), 1L);
    draft.options.put(
        ConnectionTarget.TIME_LIMIT,
        String.valueOf(Math.min(Integer.MAX_VALUE, Long.parseLong(time.group(1)) * unit)));
  }

  /**
   * A few of the server's settings are taken, beside the endpoint by which hosted services route.
   */
  private static void serverOptions(TargetDraft draft, String value) {
    Matcher option = SERVER_OPTION.matcher(value);
    int read = 0;
    while (option.find()) {
      read = option.end();
      switch (requireNonNullElse(option.group(1), "").toLowerCase(Locale.ROOT).replace('-', '_')) {
        case "" -> draft.options.put("options", option.group(3));
        case SEARCH_PATH -> draft.options.put(SEARCH_PATH, option.group(2));
        case "timezone" -> draft.options.put(TIME_ZONE, option.group(2));
        case ConnectionTarget.TIME_LIMIT -> timeLimit(draft, option.group(2));
        case "client_min_messages",
            "default_transaction_read_only",
            "idle_in_transaction_session_timeout" -> {}
        default -> throw unsupportedSetting();
      }
    }
    if (!value.substring(read).isBlank()) {
      throw unsupportedSetting();
    }
  }

  private static ToolException unsupportedSetting() {
    return ToolException.invalid(
        "the URL option options takes only endpoint=…, or -c with search_path, TimeZone or statement_timeout.");
  }

  @Override
  public void complete(TargetDraft draft) {
    LibpqDefaults.complete(draft, urlOptions());
    draft.tls.negotiable(Tls.Mode.PREFER);
  }

  @Override
  public Map<String, String> oldestVersions() {
    return Map.of("PostgreSQL", "12");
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
        settings,
        reader,
        new SqlInsights(
            () -> new PostgresPlanner(reader),
            () -> new PostgresHealth(reader, PostgresSyntax.SYNTAX),
            new PostgresAccounts(reader, PostgresSyntax.SYNTAX, target)));
  }
}
