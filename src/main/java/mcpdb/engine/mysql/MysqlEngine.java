package mcpdb.engine.mysql;

import java.util.List;
import java.util.function.BiConsumer;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Tls;
import mcpdb.domain.ToolException;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.Engine;
import mcpdb.driver.Family;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;
import mcpdb.engine.jdbc.JdbcDriver;
import mcpdb.validation.sql.SqlSyntax;

/** The descriptor of MySQL and MariaDB. */
public final class MysqlEngine implements Engine {
  private static final String KEY_RETRIEVAL = "allowPublicKeyRetrieval";

  @Override
  public String name() {
    return "mysql";
  }

  @Override
  public Family family() {
    return Family.SQL;
  }

  @Override
  public List<String> schemes() {
    return List.of("mysql", "mariadb");
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .alias("sslrootcert", "ssl-ca", "serverSslCert")
        .rule("ssl", (draft, value) -> ssl(draft, "ssl", value))
        .rule("tls", (draft, value) -> ssl(draft, "tls", value))
        .rule(
            "useSSL",
            (draft, value) -> {
              if (draft.tlsMode == null) {
                draft.tlsMode =
                    UrlOptions.flag("useSSL", value) ? Tls.Mode.REQUIRE : Tls.Mode.DISABLE;
              }
            })
        .rule(
            "sslaccept",
            (draft, value) ->
                atLeast(draft, value.equals("strict") ? Tls.Mode.VERIFY_FULL : Tls.Mode.REQUIRE))
        .rule("requireSSL", raises("requireSSL", Tls.Mode.REQUIRE))
        .rule("verifyServerCertificate", raises("verifyServerCertificate", Tls.Mode.VERIFY_CA))
        .rule("ssl_verify_cert", raises("ssl_verify_cert", Tls.Mode.VERIFY_CA))
        .rule("ssl_verify_identity", raises("ssl_verify_identity", Tls.Mode.VERIFY_FULL))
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
            SqlSyntax.words(
                    """
            charset characterEncoding characterSetResults useUnicode encoding collation connectionCollation
            serverTimezone connectionTimeZone timezone loc parseTime useTimezone useLegacyDatetimeCode
            useJDBCCompliantTimezoneShift zeroDateTimeBehavior tinyInt1isBit yearIsDateType dateStrings
            supportBigNumbers bigNumberStrings decimalNumbers useOldAliasMetadataBehavior nullCatalogMeansCurrent
            nullDatabaseMeansCurrent useInformationSchema autoReconnect reconnect maxReconnects failOverReadOnly
            allowMultiQueries multiStatements multipleStatements rewriteBatchedStatements useAffectedRows
            createDatabaseIfNotExist cachePrepStmts prepStmtCacheSize prepStmtCacheSqlLimit useServerPrepStmts
            interpolateParams useLocalSessionState cacheResultSetMetadata cacheServerConfiguration
            elideSetAutoCommits maintainTimeStats useCursorFetch defaultFetchSize useCompression tcpKeepAlive
            connectTimeout socketTimeout timeout readTimeout writeTimeout connection_limit pool pool_timeout
            statement_cache_size permitMysqlScheme serverVersion autocommit""")
                .toArray(String[]::new));
  }

  /** As the Go and Node.js drivers spell it. */
  private static void ssl(TargetDraft draft, String name, String value) {
    String setting = value.replaceAll("[\\s\"]", "");
    Tls.Mode mode =
        switch (setting) {
          case "preferred" -> Tls.Mode.PREFER;
          case "skip-verify", "require", "{rejectUnauthorized:false}" -> Tls.Mode.REQUIRE;
          case "{}", "{rejectUnauthorized:true}" -> Tls.Mode.VERIFY_FULL;
          default -> UrlOptions.flag(name, value) ? Tls.Mode.VERIFY_FULL : Tls.Mode.DISABLE;
        };
    if (draft.tlsMode == null) {
      draft.tlsMode = mode;
    }
  }

  private static BiConsumer<TargetDraft, String> raises(String name, Tls.Mode mode) {
    return (draft, value) -> {
      if (UrlOptions.flag(name, value)) {
        atLeast(draft, mode);
      }
    };
  }

  private static void atLeast(TargetDraft draft, Tls.Mode mode) {
    if (draft.tlsMode == null || draft.tlsMode.compareTo(mode) < 0) {
      draft.tlsMode = mode;
    }
  }

  @Override
  public void complete(TargetDraft draft) {
    draft.requireOneEndpoint();
    draft.defaultPort(3306);
    if (draft.user.isEmpty()) {
      draft.user = System.getProperty("user.name");
    }
    // As in the mysql client, naming an authority makes require check it.
    if (draft.tlsMode == Tls.Mode.REQUIRE && draft.rootCertificate != null) {
      draft.tlsMode = Tls.Mode.VERIFY_CA;
    }
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    MysqlDialect dialect = new MysqlDialect(target, settings);
    return new JdbcDriver(
        target, settings, dialect, reader -> new MysqlInsights(reader, dialect, target));
  }
}
