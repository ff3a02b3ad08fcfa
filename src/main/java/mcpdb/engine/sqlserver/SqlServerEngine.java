package mcpdb.engine.sqlserver;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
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

/** SQL Server's descriptor. */
public final class SqlServerEngine extends SqlEngine {
  static final String INSTANCE = "instanceName";

  /** Present when TLS starts before the protocol does, as {@code encrypt=strict} asks. */
  static final String STRICT = "strict";

  private static final String ENTRA = "entra";
  private static final String TRUST = "trustServerCertificate";

  public SqlServerEngine() {
    super("sqlserver", List.of("sqlserver", "mssql"));
  }

  @Override
  public UrlStyle urlStyle() {
    return UrlStyle.SEMICOLONS;
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .alias("database", "databaseName", "initialCatalog")
        .alias("user", "userId", "uid")
        .alias("password", "pwd")
        .honour(
            INSTANCE,
            "hostNameInCertificate",
            "applicationName",
            "applicationIntent",
            "multiSubnetFailover")
        .alias(INSTANCE, "instance")
        .rule("encrypt", SqlServerEngine::encrypt)
        .rule(
            TRUST,
            (draft, value) ->
                draft.tls.verify(
                    UrlOptions.flag(TRUST, value) ? Tls.Mode.REQUIRE : Tls.Mode.VERIFY_FULL))
        .rule("serverName", SqlServerEngine::serverName)
        .alias("port", "portNumber")
        .alias("applicationName", "appName", "app")
        .rule("ssl", SqlServerEngine::jtdsSsl)
        .rule("sslProtocol", SqlServerEngine::protocol)
        .rule("integratedSecurity", (draft, value) -> requireSqlLogin("integratedSecurity", value))
        .rule("trustedConnection", (draft, value) -> requireSqlLogin("trusted_connection", value))
        .rule("authentication", SqlServerEngine::authentication)
        .alias("authentication", "fedauth")
        .rule("schema", SqlServerEngine::schema)
        .ignore(
            Texts.words(
                """
                driver charset loginTimeout connectTimeout connectionTimeout socketTimeout
                queryTimeout cancelQueryTimeout lockTimeout connectRetryCount
                connectRetryInterval connectionLimit poolTimeout pooling minPoolSize
                maxPoolSize persistSecurityInfo multipleActiveResultSets
                sendStringParametersAsUnicode sendTimeAsDatetime selectMethod
                responseBuffering packetSize useBulkCopyForBatchInsert disableStatementPooling
                statementPoolingCacheSize lastUpdateCount xopenStates workstationId
                useCursors useLOBs keepAlive dialTimeout mars_connection"""));
  }

  private static void serverName(TargetDraft draft, String value) {
    Matcher name = Pattern.compile("([\\p{L}\\d_.:-]+)(?:\\\\([\\w$#-]+))?").matcher(value);
    if (!name.matches()) {
      throw ToolException.invalid("the URL option serverName takes a host, or host\\instance.");
    }
    draft.endpoints.replaceAll(
        old -> new Endpoint(name.group(1).toLowerCase(Locale.ROOT), old.port()));
    if (name.group(2) != null) {
      draft.options.put(INSTANCE, name.group(2));
    }
  }

  private static void jtdsSsl(TargetDraft draft, String value) {
    draft.tls.sslmode(
        switch (value.toLowerCase(Locale.ROOT)) {
          case "off" -> Tls.Mode.DISABLE;
          case "request" -> Tls.Mode.PREFER;
          case "require" -> Tls.Mode.REQUIRE;
          case "authenticate" -> Tls.Mode.VERIFY_FULL;
          default ->
              throw ToolException.invalid(
                  "the URL option ssl takes off, request, require or authenticate.");
        });
  }

  private static void protocol(TargetDraft draft, String value) {
    if (!value.matches("TLS(v1\\.[23])?")) {
      throw ToolException.invalid("the URL option sslProtocol takes TLS, TLSv1.2 or TLSv1.3.");
    }
    draft.options.put("sslProtocol", value);
  }

  /** Every Entra login but those with a password of their own comes down to a token. */
  private static void authentication(TargetDraft draft, String value) {
    if (value.matches("(?i)active ?directory ?(?!.*(password|principal)).*")) {
      draft.options.put(ENTRA, "");
    } else {
      requireSqlLogin("authentication", value);
    }
  }

  private static void requireSqlLogin(String option, String value) {
    if (!value.matches("(?i)false|no|sql ?password|notSpecified")) {
      throw ToolException.invalid(
          "the URL option "
              + option
              + " asks for a Windows or Entra login. Remove it, and give a SQL login's user and password.");
    }
  }

  private static void schema(TargetDraft draft, String value) {
    if (!value.equalsIgnoreCase("dbo")) {
      throw ToolException.invalid(
          "the URL option schema cannot be honoured: SQL Server takes the default schema from the user. Remove it, and qualify the names.");
    }
  }

  @Override
  public void complete(TargetDraft draft) {
    // Microsoft's tools write host,port.
    if (draft.endpoints.size() == 2 && draft.endpoints.get(1).host().matches("\\d+")) {
      draft.ports(draft.endpoints.remove(1).host());
    }
    draft.requireOneEndpoint();
    if (!draft.options.containsKey(INSTANCE)) {
      draft.defaultPort(1433);
    }
    if (!draft.route.isDirect() && draft.endpoints.get(0).port() == 0) {
      throw ToolException.invalid(
          "a tunnel cannot ask SQL Server Browser (UDP) for the instance's port. Put the port in the URL.");
    }
    if (draft.tls.hasCertificate()) {
      throw ToolException.invalid(
          "SQL Server has no login by client certificate. Remove sslcert and sslkey.");
    }
    // As in Microsoft's drivers the certificate is checked, except on a loopback address.
    draft.tls.negotiable(
        draft.endpoints.get(0).isLoopback() ? Tls.Mode.REQUIRE : Tls.Mode.VERIFY_FULL);
    completeLogin(draft);
  }

  /** A target without a user logs in with the password command's access token. */
  private static void completeLogin(TargetDraft draft) {
    boolean entra = draft.options.remove(ENTRA) != null;
    if (!entra && !draft.user.isEmpty()) {
      return;
    }
    if (!draft.hasCommand()) {
      throw ToolException.invalid(
          (entra
                  ? "the URL option authentication asks for an Entra login."
                  : "the URL names no user.")
              + " Give a SQL login's user and password, or set DB_PASSWORD_COMMAND to print an Entra access token.");
    }
    if (!draft.tls.resolve().mode().isRequired()) {
      throw ToolException.invalid("an access token is sent only over TLS. Set encrypt=true.");
    }
    draft.user = "";
  }

  @Override
  public Map<String, String> oldestVersions() {
    return Map.of("SQL Server", "13 (2016)");
  }

  private static void encrypt(TargetDraft draft, String value) {
    switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "mandatory" -> draft.tls.turn("encrypt", true);
      case "false", "no", "optional", "disable", "danger_plaintext" ->
          draft.tls.turn("encrypt", false);
      case STRICT -> {
        draft.options.put(STRICT, "");
        draft.tls.turn("encrypt", true);
        draft.tls.verify(Tls.Mode.VERIFY_FULL);
      }
      default -> throw ToolException.invalid("the URL option encrypt takes true, false or strict.");
    }
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    SqlServerConnector login = new SqlServerConnector(target, settings.connectTimeoutMillis());
    SqlReader reader =
        new SqlReader(
            new SqlServerDialect(), HikariSessions.pool(target, settings, login), target, settings);
    return new SqlEngineDriver(
        settings,
        reader,
        new SqlInsights(
            () -> new SqlServerPlanner(reader),
            () -> new SqlServerHealth(reader),
            new SqlServerAccounts(reader, login)));
  }
}
