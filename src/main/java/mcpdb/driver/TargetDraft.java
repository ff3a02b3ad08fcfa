package mcpdb.driver;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ClientEnvironment;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.ImpliedPassword;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Tls;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ConnectionTarget} while its URL is being read. A host that is not yet known is empty.
 */
public final class TargetDraft {
  private static final Pattern HOST =
      Pattern.compile("[\\p{L}\\d_.-]++|\\[?([\\da-fA-F.]*+:[\\da-fA-F.]*+:[\\da-fA-F:.]*+)]?");

  public final String scheme;
  public final ClientEnvironment client;
  public final List<Endpoint> endpoints = new ArrayList<>();
  public final Map<String, String> options = new TreeMap<>();
  public final TlsRequest tls = new TlsRequest();
  public String user = "";
  public String password = "";
  public String database = "";

  /** Whether the text has a host where a URL has it, and not only among its options. */
  public boolean hostInUrl;

  /** The path of a Unix socket, or empty. */
  public String socket = "";

  /** The address to dial in place of the host's own, or empty. */
  public String address = "";

  public Route route = Route.DIRECT;

  /** Takes the place of the password. */
  public @Nullable Credential credential;

  /** Whether the login only proves that it knows the password, and so is safe without TLS. */
  public boolean hidesPassword;

  public TargetDraft(String scheme, ClientEnvironment client) {
    this.scheme = scheme;
    this.client = client;
  }

  public boolean hasHost() {
    return !socket.isEmpty() || endpoints.stream().noneMatch(endpoint -> endpoint.host().isEmpty());
  }

  public boolean hasPassword() {
    return credential != null || !password.isEmpty();
  }

  public boolean hasCommand() {
    return credential != null && credential.mayBeToken();
  }

  /** Hosts between commas, which keep the ports that are known. */
  public void hosts(String list) {
    List<Endpoint> named = new ArrayList<>();
    for (String each : list.split(",", -1)) {
      Matcher host = HOST.matcher(each.strip());
      if (!host.matches()) {
        throw ToolException.invalid("the option host takes a name or an address, without a port.");
      }
      named.add(
          new Endpoint(
              requireNonNullElse(host.group(1), host.group()).toLowerCase(Locale.ROOT),
              endpoints.get(Math.min(named.size(), endpoints.size() - 1)).port()));
    }
    endpoints.clear();
    endpoints.addAll(named);
  }

  /** One port for all the hosts, or one for each, between commas. */
  public void ports(String list) {
    String[] ports = list.split(",", -1);
    if (ports.length > 1 && ports.length != endpoints.size()) {
      throw ToolException.invalid("the option port takes one port, or one for each host.");
    }
    for (int i = 0; i < endpoints.size(); i++) {
      String port = ports[Math.min(i, ports.length - 1)].strip();
      if (!port.matches("\\d{0,5}") || Integer.parseInt("0" + port) > 65_535) {
        throw ToolException.invalid("the URL's port is a number up to 65535.");
      }
      endpoints.set(i, new Endpoint(endpoints.get(i).host(), Integer.parseInt("0" + port)));
    }
  }

  public void defaultPort(int port) {
    endpoints.replaceAll(e -> e.port() == 0 ? new Endpoint(e.host(), port) : e);
  }

  public void requireOneEndpoint() {
    if (endpoints.size() > 1) {
      throw ToolException.invalid("a " + scheme + " URL takes one host.");
    }
  }

  /** A secret other than the password, which no message may then repeat. */
  public String secret(String value) {
    client.secrets().add(value);
    return value;
  }

  /** Uses a password that the engine's own client would find, unless there is one already. */
  public void inheritPassword(String found, String source) {
    if (!hasPassword() && !found.isEmpty()) {
      credential =
          new ImpliedPassword(
              new Secret(found), "Check the user, and the password in " + source + ".");
    }
  }

  public ConnectionTarget build(String engine) {
    // As in the engines' own clients, a local socket needs no TLS.
    Tls resolved = socket.isEmpty() ? tls.resolve() : new Tls(Tls.Mode.DISABLE, null);
    if (hasCommand()
        && !hidesPassword
        && resolved.mode() == Tls.Mode.DISABLE
        && !tls.isSwitchedOff()
        && !endpoints.stream().allMatch(Endpoint::isLoopback)) {
      throw ToolException.invalid(
          "the output of the password command would cross the network without TLS. Add sslmode=verify-full to the URL, or sslmode=disable to allow that.");
    }
    return new ConnectionTarget(
        engine,
        scheme,
        List.copyOf(endpoints),
        route,
        user,
        credential == null ? new Secret(password) : credential,
        database,
        resolved,
        Map.copyOf(options));
  }
}
