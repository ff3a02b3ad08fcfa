package mcpdb.engine.redis;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.Engine;
import mcpdb.driver.Family;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;

/** The descriptor of Redis and Valkey. */
public final class RedisEngine implements Engine {
  @Override
  public String name() {
    return "redis";
  }

  @Override
  public Family family() {
    return Family.KEY_VALUE;
  }

  @Override
  public List<String> schemes() {
    return List.of("redis", "rediss", "valkey", "valkeys", "redis+sentinel", "rediss+sentinel");
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .alias("database", "db")
        .alias("sslrootcert", "ssl_ca_certs", "cacert")
        .alias("sslcert", "ssl_certfile", "cert")
        .alias("sslkey", "ssl_keyfile", "key")
        .alias("sslpassword", "ssl_password")
        .socket("socket")
        .honour(Sentinels.MASTER, Sentinels.USER)
        .alias(Sentinels.MASTER, "master_name", "service_name")
        .rule(
            Sentinels.PASSWORD,
            (draft, value) -> draft.options.put(Sentinels.PASSWORD, draft.secret(value)))
        .tlsSwitch("ssl", "tls")
        .rule("ssl_cert_reqs", (draft, value) -> verification(draft, "ssl_cert_reqs", value))
        .rule("verifyPeer", (draft, value) -> verification(draft, "verifyPeer", value))
        .tlsCheck("ssl_check_hostname", false, Tls.Mode.VERIFY_CA)
        .tlsCheck("skip_verify", true, Tls.Mode.REQUIRE)
        .ignore(
            "protocol",
            "family",
            "timeout",
            "connect_timeout",
            "socket_timeout",
            "socket_connect_timeout",
            "socket_keepalive",
            "dial_timeout",
            "read_timeout",
            "write_timeout",
            "command_timeout",
            "sync_timeout",
            "idle_timeout",
            "health_check_interval",
            "retry_on_timeout",
            "max_retries",
            "maxRetriesPerRequest",
            "max_connections",
            "pool_size",
            "pool_timeout",
            "min_idle_conns",
            "decode_responses",
            "encoding",
            "client_name",
            "connectionName",
            "libraryName",
            "libraryVersion",
            "abortConnect",
            "enableReadyCheck",
            "lazyConnect",
            "cluster",
            "connectRetry",
            "asyncTimeout",
            "keepAlive",
            "allowAdmin",
            "name");
  }

  private static void verification(TargetDraft draft, String name, String value) {
    String word = value.toLowerCase(Locale.ROOT).replace("cert_", "");
    String option = name + "=" + word;
    switch (word) {
      case "none", "false" -> draft.tls.verifyAtMost(option, Tls.Mode.REQUIRE);
      case "ca" -> {
        draft.tls.verifyAtLeast(option, Tls.Mode.VERIFY_CA);
        draft.tls.verifyAtMost(option, Tls.Mode.VERIFY_CA);
      }
      case "required", "optional", "full", "true" -> {
        draft.tls.verifyAtLeast(
            option, word.equals("full") ? Tls.Mode.VERIFY_FULL : Tls.Mode.VERIFY_CA);
        draft.tls.verify(Tls.Mode.VERIFY_FULL);
      }
      default ->
          throw ToolException.invalid(
              "ssl_cert_reqs takes none or required, and verifyPeer none, ca or full.");
    }
  }

  @Override
  public void complete(TargetDraft draft) {
    Sentinels.complete(draft);
    draft.defaultPort(6379);
    // As redis-cli reads it, a login without a colon is a password.
    if (!draft.hasPassword() && !draft.user.equals("default")) {
      draft.password = draft.user;
      draft.user = "";
    }
    if (draft.database.isEmpty()) {
      draft.database = "0";
    }
    if (!isDatabase(draft.database)) {
      throw ToolException.invalid(
          "a " + draft.scheme + " database is a number, as in " + draft.scheme + "://host:6379/0.");
    }
    if (Set.of("rediss", "valkeys", "rediss+sentinel").contains(draft.scheme)) {
      draft.tls.alwaysEncrypted(draft.scheme);
    }
  }

  @Override
  public Map<String, String> oldestVersions() {
    return Map.of("Redis", "6.2");
  }

  static boolean isDatabase(String name) {
    return name.matches("\\d{1,9}");
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    return new RedisDriver(target, settings);
  }
}
