package mcpdb.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Endpoint;

/**
 * The part of a server's URL after {@code ://}, split but not yet checked against an engine. No
 * message from here quotes the text, since any piece of a malformed URL may be a password.
 */
record ServerUrl(
    String user,
    String password,
    List<Endpoint> endpoints,
    String instance,
    String database,
    List<Map.Entry<String, String>> options) {
  private static final String HOST =
      "(?:\\[([0-9a-fA-F:.]++)]|([\\p{L}\\d_.-]*+))(?:(?:\\\\|%5[cC])([\\w$#-]++))?(?::(\\d{1,5}))?";
  private static final Pattern ONE_HOST = Pattern.compile(HOST);
  private static final Pattern SOCKET_FOLDER = Pattern.compile("^%2[fF][^:@]*+");
  private static final Pattern PROPERTY =
      Pattern.compile(
          "\\G;[\\s;]*+(?:$|([\\w ]++)=\\s*+(?:\\{((?:[^}]|}})*+)}\\s*+(?=;|$)|([^;]*+)))");

  /**
   * Reads {@code user:password@hosts/database?options}. A password may hold {@code @ / ? #}, so
   * every {@code @} is tried as its end; {@code isOption} settles between two readings.
   */
  static ServerUrl standard(String text, Predicate<String> isOption) {
    List<ServerUrl> readings = new ArrayList<>();
    int at = -1;
    do {
      reading(at < 0 ? "" : text.substring(0, at), text.substring(at + 1)).ifPresent(readings::add);
      at = text.indexOf('@', at + 1);
    } while (at >= 0);
    if (readings.isEmpty()) {
      throw malformed(
          "the URL is not of the form scheme://login@host:port/database?name=value (the login is user or user:password; an IPv6 host goes in brackets; a port is a number up to 65535)");
    }
    // In a password, @ before / or ? would otherwise start a reading without a host.
    if (readings.size() > 1
        && readings.get(0).lacksHost()
        && readings.get(0).options.stream().noneMatch(option -> isOption.test(option.getKey()))) {
      readings.remove(0);
    }
    if (readings.size() > 1
        && !readings.get(0).options.stream().map(Map.Entry::getKey).allMatch(isOption)) {
      throw malformed("it is unclear which @ in the URL ends the password");
    }
    return readings.get(0);
  }

  private boolean lacksHost() {
    return endpoints.get(0).host().isEmpty();
  }

  private static Optional<ServerUrl> reading(String login, String rest) {
    String[] credentials = login.split(":", 2);
    String[] pathAndQuery = rest.split("\\?", 2);
    String[] hostsAndDatabase = pathAndQuery[0].split("/", 2);
    String database = hostsAndDatabase.length > 1 ? hostsAndDatabase[1].replaceFirst("/$", "") : "";
    Optional<List<Map.Entry<String, String>>> options =
        query(pathAndQuery.length > 1 ? pathAndQuery[1] : "");
    if (credentials[0].contains("/")
        || credentials[0].contains("?")
        || database.contains("@")
        || options.isEmpty()) {
      return Optional.empty();
    }
    // libpq takes the folder of a socket as the host, with its slashes encoded.
    Matcher folder = SOCKET_FOLDER.matcher(hostsAndDatabase[0]);
    if (folder.lookingAt()) {
      options.get().add(0, Map.entry("host", decode(folder.group())));
    }
    return hosts(folder.replaceFirst(""))
        .map(
            url ->
                new ServerUrl(
                    decode(credentials[0]),
                    credentials.length > 1 ? decode(credentials[1]) : "",
                    url.endpoints,
                    url.instance,
                    decode(database.strip()),
                    options.get()));
  }

  /**
   * Whether the text is {@code host;name=value;…}, as opposed to a standard URL whose password
   * holds a semicolon.
   */
  static boolean hasProperties(String text) {
    int semicolon = text.indexOf(';');
    return semicolon >= 0 && hosts(text.substring(0, semicolon)).isPresent();
  }

  static ServerUrl withProperties(String text) {
    int end = text.indexOf(';');
    ServerUrl server = hosts(end == 0 ? "localhost" : text.substring(0, end)).orElseThrow();
    List<Map.Entry<String, String>> options = new ArrayList<>();
    Matcher property = PROPERTY.matcher(text.substring(end));
    int read = 0;
    while (property.find()) {
      read = property.end();
      if (property.group(1) != null) {
        options.add(
            Map.entry(
                property.group(1).replace(" ", ""),
                property.group(2) != null
                    ? property.group(2).replace("}}", "}")
                    : property.group(3).strip()));
      }
    }
    if (end + read < text.length()) {
      throw malformed(
          "the URL's properties are not all name=value; a value that holds ; goes in {braces}");
    }
    return new ServerUrl("", "", server.endpoints, server.instance, "", options);
  }

  /** Empty unless every option is {@code name=value}. */
  static Optional<List<Map.Entry<String, String>>> query(String text) {
    List<Map.Entry<String, String>> options = new ArrayList<>();
    for (String option : text.split("&(amp;)?", -1)) {
      String[] parts = option.strip().split("=", 2);
      if (parts.length == 2 && parts[0].strip().matches("(?:[\\w.+ -]|%20)++")) {
        options.add(Map.entry(decode(parts[0].strip()), decode(parts[1].strip())));
      } else if (!option.isBlank()) {
        return Optional.empty();
      }
    }
    return Optional.of(options);
  }

  private static Optional<ServerUrl> hosts(String text) {
    List<Endpoint> endpoints = new ArrayList<>();
    String instance = "";
    for (String each : text.split(",", -1)) {
      Matcher host = ONE_HOST.matcher(each.strip());
      int port = !host.matches() ? -1 : host.group(4) == null ? 0 : Integer.parseInt(host.group(4));
      if (port < 0 || port > 65_535 || (host.group(1) != null && !host.group(1).contains(":"))) {
        return Optional.empty();
      }
      endpoints.add(
          new Endpoint(
              requireNonNullElse(host.group(1), host.group(2)).toLowerCase(Locale.ROOT), port));
      instance = requireNonNullElse(host.group(3), instance);
    }
    return Optional.of(new ServerUrl("", "", endpoints, instance, "", List.of()));
  }

  /**
   * Percent-decodes the text, unless it cannot be an encoded one: then its {@code %} are meant as
   * they stand.
   */
  static String decode(String text) {
    try {
      String decoded = URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
      return decoded.contains("\uFFFD") || decoded.contains("\0") ? text : decoded;
    } catch (IllegalArgumentException e) {
      return text;
    }
  }

  static ToolException malformed(String problem) {
    return ToolException.invalid(
        problem
            + ". If the password holds special characters, leave it out of the URL and give it as DB_PASSWORD, or as connect's password.");
  }

  @Override
  public String toString() {
    return endpoints.toString();
  }
}
