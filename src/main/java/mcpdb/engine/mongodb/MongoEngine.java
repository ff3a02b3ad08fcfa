package mcpdb.engine.mongodb;

import java.util.List;
import java.util.Locale;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.Engine;
import mcpdb.driver.Family;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;

/** MongoDB's descriptor. */
public final class MongoEngine implements Engine {
  static final String SRV = "mongodb+srv";

  /** The URL's own database, where the account lives unless authSource or DNS says otherwise. */
  static final String LOGIN_DATABASE = "loginDatabase";

  /** Holds each tag set of the URL on a line. */
  static final String TAGS = "readPreferenceTags";

  private final Logins logins = new Logins();

  @Override
  public String name() {
    return "mongodb";
  }

  @Override
  public Family family() {
    return Family.DOCUMENT;
  }

  @Override
  public List<String> schemes() {
    return List.of("mongodb", SRV);
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .honour(
            "authSource",
            "replicaSet",
            "directConnection",
            "loadBalanced",
            "readPreference",
            "maxStalenessSeconds",
            "readConcernLevel",
            "appName",
            "srvServiceName",
            "srvMaxHosts")
        .tlsSwitch("tls", "ssl")
        .tlsCheck("tlsInsecure", true, Tls.Mode.REQUIRE)
        .tlsCheck("tlsAllowInvalidCertificates", true, Tls.Mode.REQUIRE)
        .tlsCheck("tlsAllowInvalidHostnames", true, Tls.Mode.VERIFY_CA)
        .alias("tlsAllowInvalidHostnames", "sslInvalidHostNameAllowed")
        .alias("sslrootcert", "tlsCAFile", "sslCAFile", "ssl_ca_certs")
        .rule(
            TAGS,
            (draft, value) ->
                draft.options.merge(TAGS, value, (earlier, later) -> earlier + "\n" + later))
        .rule("authMechanism", MongoEngine::mechanism)
        .ignore(
            "retryWrites",
            "retryReads",
            "w",
            "wtimeoutMS",
            "journal",
            "j",
            "safe",
            "maxPoolSize",
            "minPoolSize",
            "poolSize",
            "maxConnecting",
            "maxIdleTimeMS",
            "maxLifeTimeMS",
            "waitQueueTimeoutMS",
            "waitQueueMultiple",
            "connectTimeoutMS",
            "socketTimeoutMS",
            "timeoutMS",
            "serverSelectionTimeoutMS",
            "serverSelectionTryOnce",
            "serverMonitoringMode",
            "heartbeatFrequencyMS",
            "localThresholdMS",
            "compressors",
            "zlibCompressionLevel",
            "uuidRepresentation",
            "useNewUrlParser",
            "useUnifiedTopology",
            "tlsDisableOCSPEndpointCheck");
  }

  /** The others read key files or ask a cloud's metadata service for credentials. */
  private static void mechanism(TargetDraft draft, String value) {
    String name = value.toUpperCase(Locale.ROOT);
    if (List.of("SCRAM-SHA-256", "SCRAM-SHA-1", "PLAIN").contains(name)) {
      draft.options.put("authMechanism", name);
    } else if (!name.equals("DEFAULT")) {
      throw ToolException.invalid(
          "the URL option authMechanism takes SCRAM-SHA-256, SCRAM-SHA-1 or PLAIN. Use an account with a password.");
    }
  }

  @Override
  public void complete(TargetDraft draft) {
    boolean srv = draft.scheme.equals(SRV);
    if (!srv) {
      draft.defaultPort(27017);
    } else if (draft.endpoints.size() > 1 || draft.endpoints.get(0).port() != 0) {
      throw ToolException.invalid("a " + SRV + " URL takes one host name and no port.");
    }
    draft.tls.byDefault(srv ? Tls.Mode.VERIFY_FULL : Tls.Mode.DISABLE);
    if (!draft.user.isEmpty() && !draft.database.isEmpty()) {
      draft.options.put(LOGIN_DATABASE, draft.database);
    }
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    return new MongoDriver(target, settings, logins, Deployment.Names.SYSTEM);
  }
}
