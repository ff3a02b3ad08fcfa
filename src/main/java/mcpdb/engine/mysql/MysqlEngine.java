package mcpdb.engine.mysql;

import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;
import mcpdb.engine.sql.SqlEngine;
import mcpdb.engine.sql.SqlEngineDriver;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlReader;

/** The descriptor of MySQL and MariaDB. */
public final class MysqlEngine extends SqlEngine {
  static final String OLDEST = "5.7";
  private static final String KEY_RETRIEVAL = "allowPublicKeyRetrieval";

  public MysqlEngine() {
    super("mysql", List.of("mysql", "mariadb"));
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .alias("sslrootcert", "ssl-ca", "serverSslCert")
        .socket("socket", "unix_socket", "socketPath")
        .rule(
            "ssl_disabled",
            (draft, value) -> {
              if (UrlOptions.flag("ssl_disabled", value)) {
                draft.tls.turn("ssl_disabled", false);
              }
            })
        .tlsSetting("ssl")
        .tlsSetting("tls")
        .rule(
            "useSSL", (draft, value) -> encrypt(draft, "useSSL", UrlOptions.flag("useSSL", value)))
        .rule(
            "requireSSL",
            (draft, value) -> {
              if (UrlOptions.flag("requireSSL", value)) {
                encrypt(draft, "requireSSL", true);
              }
            })
        .rule(
            "sslaccept",
            (draft, value) ->
                draft.tls.verify(value.equals("strict") ? Tls.Mode.VERIFY_FULL : Tls.Mode.REQUIRE))
        .tlsDemand("verifyServerCertificate", Tls.Mode.VERIFY_CA)
        .tlsDemand("ssl_verify_cert", Tls.Mode.VERIFY_CA)
        .tlsDemand("ssl_verify_identity", Tls.Mode.VERIFY_FULL)
        .rule(
            KEY_RETRIEVAL,
            (draft, value) ->
                draft.options.put(
                    KEY_RETRIEVAL, String.valueOf(UrlOptions.flag(KEY_RETRIEVAL, value))))
        .honour("tlsVersions")
        .alias("tlsVersions", "enabledTLSProtocols")
        .rule(
            "allowLoadLocalInfile",
            (draft, value) -> {
              if (UrlOptions.flag("allowLoadLocalInfile", value)) {
                throw ToolException.invalid(
                    "the URL option allowLoadLocalInfile would let the server read this machine's files. Remove it.");
              }
            })
        // Values are passed on as the server's text in UTF-8, and the pool and limits are our own.
        .ignore(
            Texts.words(
                """
                charset characterEncoding characterSetResults useUnicode encoding collation
                connectionCollation serverTimezone connectionTimeZone timezone loc parseTime
                useTimezone useLegacyDatetimeCode useJDBCCompliantTimezoneShift
                zeroDateTimeBehavior tinyInt1isBit yearIsDateType dateStrings
                supportBigNumbers bigNumberStrings decimalNumbers useOldAliasMetadataBehavior
                nullCatalogMeansCurrent nullDatabaseMeansCurrent useInformationSchema
                autoReconnect reconnect maxReconnects failOverReadOnly allowMultiQueries
                multiStatements multipleStatements rewriteBatchedStatements useAffectedRows
                createDatabaseIfNotExist cachePrepStmts prepStmtCacheSize
                prepStmtCacheSqlLimit useServerPrepStmts interpolateParams
                useLocalSessionState cacheResultSetMetadata cacheServerConfiguration
                elideSetAutoCommits maintainTimeStats useCursorFetch defaultFetchSize
                useCompression tcpKeepAlive connectTimeout socketTimeout timeout readTimeout
                writeTimeout connection_limit pool pool_timeout statement_cache_size
                permitMysqlScheme serverVersion autocommit auth_plugin
                allowCleartextPasswords allowNativePasswords pooling minPoolSize maxPoolSize
                minimumPoolSize maximumPoolSize connectionTimeout defaultCommandTimeout
                allowUserVariables convertZeroDateTime allowZeroDateTime treatTinyAsBoolean
                persistSecurityInfo"""));
  }

  /** Connector/J's own switches verify nothing. */
  private static void encrypt(TargetDraft draft, String option, boolean on) {
    draft.tls.turn(option, on);
    draft.tls.verifyByDefault(Tls.Mode.REQUIRE);
  }

  @Override
  public void complete(TargetDraft draft) {
    OptionFile.complete(draft, urlOptions());
    draft.requireOneEndpoint();
    draft.defaultPort(3306);
    if (draft.user.isEmpty()) {
      draft.user = System.getProperty("user.name");
    }
    draft.tls.negotiable(Tls.Mode.PREFER);
  }

  @Override
  public Map<String, String> oldestVersions() {
    return Map.of("MySQL", OLDEST, "MariaDB", "10.6");
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    MysqlConnector connector = new MysqlConnector(target, settings);
    MysqlDialect dialect = new MysqlDialect(connector);
    SqlReader reader = new SqlReader(dialect, connector.pool(), target, settings);
    return new SqlEngineDriver(
        settings,
        reader,
        new SqlInsights(
            () -> new MysqlPlanner(reader),
            () -> new MysqlHealth(reader, dialect),
            new MysqlAccounts(reader, dialect, target),
            new MysqlCatalog(reader)));
  }
}
