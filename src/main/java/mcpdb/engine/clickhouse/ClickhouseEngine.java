package mcpdb.engine.clickhouse;

import java.util.List;
import java.util.Set;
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
import mcpdb.validation.sql.SqlSyntax;

/** ClickHouse's descriptor. */
public final class ClickhouseEngine extends SqlEngine {
  static final String ROLE = "role";
  static final String TIME_ZONE = "session_timezone";
  private static final Set<Integer> TLS_PORTS = Set.of(443, 8443);

  public ClickhouseEngine() {
    super("clickhouse", List.of("clickhouse", "clickhouse+https", "ch", "ch+https"));
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .honour(ROLE, TIME_ZONE)
        .tlsSwitch("ssl", "secure")
        .rule("protocol", ClickhouseEngine::protocol)
        .tlsCheck("skip_verify", true, Tls.Mode.REQUIRE)
        .tlsCheck("verify", false, Tls.Mode.REQUIRE)
        .alias("sslrootcert", "ca_cert", "ca_certs")
        .alias("sslcert", "client_cert")
        .alias("sslkey", "client_cert_key")
        .ignore(
            Texts.words(
                """
                compress decompress compression compress_algorithm compress_level
                enable_http_compression connect_timeout connection_timeout dial_timeout
                read_timeout socket_timeout send_receive_timeout dataTransferTimeout
                socket_keepalive max_open_connections max_open_conns max_idle_conns
                conn_max_lifetime connection_open_strategy client_name product_name
                use_server_time_zone use_server_time_zone_for_dates http_connection_provider
                jdbc_ignore_unsupported_values async_insert wait_for_async_insert debug"""));
  }

  private static void protocol(TargetDraft draft, String value) {
    if (!value.matches("(?i)https?")) {
      throw ToolException.invalid("the URL option protocol takes http or https.");
    }
    draft.tls.turn("protocol", value.equalsIgnoreCase("https"));
  }

  @Override
  public void complete(TargetDraft draft) {
    draft.requireOneEndpoint();
    boolean https = draft.scheme.endsWith("+https");
    if (https) {
      draft.tls.alwaysEncrypted(draft.scheme);
    }
    draft.tls.byPort(https || TLS_PORTS.contains(draft.endpoints.get(0).port()));
    draft.defaultPort(draft.tls.resolve().mode().isRequired() ? 8443 : 8123);
    if (draft.user.isEmpty()) {
      draft.user = "default";
    }
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    SqlSyntax syntax = ClickhouseSyntax.allowing(settings.allowedFunctions());
    SqlReader reader =
        new SqlReader(
            new ClickhouseDialect(syntax, new ClickhouseDefinitions()),
            new ClickhouseConnector(target, settings).pool(),
            target,
            settings);
    return new SqlEngineDriver(
        settings,
        reader,
        new SqlInsights(
            () -> new ClickhousePlanner(reader),
            () -> new ClickhouseHealth(reader, syntax, target),
            new ClickhouseAccounts(reader, syntax, target)));
  }
}
