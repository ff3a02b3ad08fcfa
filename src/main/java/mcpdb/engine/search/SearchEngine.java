package mcpdb.engine.search;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.Engine;
import mcpdb.driver.Family;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;
import org.jspecify.annotations.Nullable;

/** Describes Elasticsearch or OpenSearch, whose URLs are alike. */
public record SearchEngine(String name) implements Engine {
  static final String OPENSEARCH = "opensearch";
  static final String PATH_PREFIX = "path_prefix";

  public static List<Engine> both() {
    return List.of(new SearchEngine("elasticsearch"), new SearchEngine(OPENSEARCH));
  }

  @Override
  public Family family() {
    return Family.SEARCH;
  }

  @Override
  public List<String> schemes() {
    return List.of(name, name + "+https");
  }

  @Override
  public UrlOptions urlOptions() {
    return UrlOptions.forServer()
        .rule(
            "api_key",
            (draft, value) -> {
              draft.user = "";
              draft.password = value;
            })
        .tlsSwitch("ssl", "use_ssl", "tls")
        .tlsCheck("verify_certs", false, Tls.Mode.REQUIRE)
        .alias("sslrootcert", "ca_certs")
        .alias("sslcert", "client_cert")
        .alias("sslkey", "client_key")
        .honour(PATH_PREFIX)
        .alias(PATH_PREFIX, "url_prefix")
        .ignore(
            Texts.words(
                """
                timeout request_timeout connect_timeout max_retries retry_on_timeout
                http_compress ssl_show_warn sniff sniff_on_start pretty"""));
  }

  @Override
  public void complete(TargetDraft draft) {
    boolean https = draft.scheme.endsWith("+https");
    // As in any https URL, which is what hosted services hand out.
    draft.defaultPort(https ? 443 : 9200);
    if (https) {
      draft.tls.alwaysEncrypted(draft.scheme);
    }
    if (draft.user.contains(":")) {
      throw ToolException.invalid("the user name cannot hold a colon.");
    }
    if (draft.user.isEmpty() && !draft.password.matches("[!-~]*")) {
      throw ToolException.invalid(
          "a password without a user is taken for an API key, and this one holds characters that no key has. Add the user to the URL.");
    }
    draft.options.computeIfPresent(PATH_PREFIX, (option, value) -> pathPrefix(value));
  }

  /**
   * No part may start as an API's name does, so that a prefix cannot turn a read into another
   * request.
   */
  private static @Nullable String pathPrefix(String value) {
    String prefix = value.replaceAll("^/|/$", "");
    if (prefix.isEmpty()) {
      return null;
    }
    if (!Arrays.stream(prefix.split("/", -1))
        .allMatch(part -> part.matches("[a-zA-Z0-9][\\w.-]*"))) {
      throw ToolException.invalid(
          PATH_PREFIX + " takes the path under which a proxy serves the cluster, as /search.");
    }
    return "/" + prefix;
  }

  @Override
  public Map<String, String> oldestVersions() {
    return Map.of("Elasticsearch", "7.9");
  }

  @Override
  public DatabaseDriver open(ConnectionTarget target, DriverSettings settings) {
    return new ClusterDriver(target, settings);
  }
}
