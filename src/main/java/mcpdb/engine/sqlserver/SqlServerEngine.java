package mcpdb.engine.sqlserver;

import java.util.List;
import java.util.Locale;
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
import mcpdb.engine.sql.SqlReader;

/** SQL Server's descriptor. */
public final class SqlServerEngine extends SqlEngine {
  static final String INSTANCE = "instanceName";

  /** Present when TLS starts before the protocol does, as {@code encrypt=strict} asks. */
  static final String STRICT = "strict";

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
        .rule("portNumber", SqlServerEngine::port)
        .alias("portNumber", "port")
        .rule("integratedSecurity", (draft, value) -> requireSqlLogin("integratedSecurity", value))
        .rule("trustedConnection", (draft, value) -> requireSqlLogin("trusted_connection", value))
        .rule("authentication", (draft, value) -> requireSqlLogin("authentication", value))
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
                statementPoolingCacheSize lastUpdateCount xopenStates workstationId"""));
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

  private static void port(TargetDraft draft, String value) {
    if (!value.matches("\\d{1,5}") || Integer.parseInt(value) > 65_535) {
      throw ToolException.invalid("the URL's port is a number up to 65535.");
    }
    draft.endpoints.replaceAll(old -> new Endpoint(old.host(), Integer.parseInt(value)));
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
      port(draft, draft.endpoints.remove(1).host());
    }
    draft.requireOneEndpoint();
    if (!draft.options.containsKey(INSTANCE)) {
      draft.defaultPort(1433);
    }
    if (draft.user.isEmpty()) {
      throw ToolException.invalid("the URL names no user. Give a SQL login's user and password.");
    }
    // As in Microsoft's drivers the certificate is checked, except on a loopback address.
    draft.tls.negotiable(
        draft.endpoints.get(0).isLoopback() ? Tls.Mode.REQUIRE : Tls.Mode.VERIFY_FULL);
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
    return new SqlEngineDriver(settings, reader, new SqlServerInsights(reader, login));
  }
}
