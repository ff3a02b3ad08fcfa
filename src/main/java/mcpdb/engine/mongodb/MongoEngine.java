package mcpdb.engine.mongodb;

import java.util.List;
import java.util.Locale;
import java.util.Map;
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
  static final String OLDEST = "4.4";

  /** The URL's own database, where the account lives unless authSource or DNS says otherwise. */
  static final String LOGIN_DATABASE = "loginDatabase";

  /** Holds each tag set of the URL on a line. */
  static final String TAGS = "readPreferenceTags";

  static final String X509 = "MONGODB-X509";
  private static final String MECHANISM = "authMechanism";

  /** Studio 3T says here that the host is as its own tunnel sees it. */
  private static final String STUDIO_TUNNEL = "3t.ssh";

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
        .alias("sslcert", "tlsCertificateKeyFile", "sslPEMKeyFile", "ssl_certfile")
        .alias("sslkey", "ssl_keyfile")
        .alias("sslpassword", "tlsCertificateKeyFilePassword")
        .rule(STUDIO_TUNNEL, (draft, value) -> draft.options.put(STUDIO_TUNNEL, value))
        .rule(
            TAGS,
            (draft, value) ->
                draft.options.merge(TAGS, value, (earlier, later) -> earlier + "\n" + later))
        .rule(MECHANISM, MongoEngine::mechanism)
        .ignore(
            "3t.*",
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

  /** The others need Kerberos, or ask a cloud's metadata service for credentials. */
  private static void mechanism(TargetDraft draft, String value) {
    String name = value.toUpperCase(Locale.ROOT);
    if (List.of("SCRAM-SHA-256", "SCRAM-SHA-1", "PLAIN", X509).contains(name)) {
      draft.options.put(MECHANISM, name);
    } else if (!name.equals("DEFAULT")) {
      throw ToolException.invalid(
          "the URL option authMechanism takes SCRAM-SHA-256, SCRAM-SHA-1, PLAIN or MONGODB-X509. Use an account with a password.");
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
    if ("true".equals(draft.options.remove(STUDIO_TUNNEL)) && draft.route.isDirect()) {
      throw ToolException.invalid(
          "the URL option 3t.ssh says that this host is behind a bastion. Name the bastion in DB_SSH.");
    }
    String mechanism = draft.options.getOrDefault(MECHANISM, "");
    draft.hidesPassword = !mechanism.equals("PLAIN");
    if (mechanism.equals(X509)) {
      if (!draft.tls.hasCertificate()) {
        throw ToolException.invalid(
            "the URL option authMechanism="
                + X509
                + " needs the certificate, as sslcert or tlsCertificateKeyFile.");
      }
    } else if (draft.user.isEmpty() && draft.hasCommand()) {
      throw ToolException.invalid("the password command needs a user in the URL.");
    } else if (!draft.user.isEmpty() && !draft.database.isEmpty()) {
      draft.options.put(LOGIN_DATABASE, draft.database);
    }
  }

  @Override
  public Map<String, String> oldestVersions() {
    return Map.of("MongoDB", OLDEST);
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    return new MongoDriver(target, settings, logins, Deployment.Names.SYSTEM);
  }
}
