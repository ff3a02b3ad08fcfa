package mcpdb.engine.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ClientEnvironment;
import mcpdb.domain.text.Texts;
import mcpdb.domain.text.UserPaths;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;

/**
 * Fills in what a URL leaves out as libpq does: from the service file, then the variables, then the
 * password file.
 */
final class LibpqDefaults {
  static final String SERVICE = "service";
  static final String PASSFILE = "passfile";

  private static final String[] VARIABLES =
      Texts.words(
          """
  PGHOSTADDR=hostaddr PGHOST=host PGPORT=port PGUSER=user PGPASSWORD=password PGDATABASE=dbname
  PGPASSFILE=passfile PGSSLMODE=sslmode PGSSLROOTCERT=sslrootcert PGSSLCERT=sslcert PGSSLKEY=sslkey
  PGOPTIONS=options PGTZ=TimeZone PGCHANNELBINDING=channel_binding PGGSSENCMODE=gssencmode
  PGTARGETSESSIONATTRS=target_session_attrs PGSSLNEGOTIATION=sslnegotiation""");

  private LibpqDefaults() {}

  static void complete(TargetDraft draft, UrlOptions options) {
    ClientEnvironment client = draft.client;
    if (!client.granted()
        && (draft.options.containsKey(SERVICE) || draft.options.containsKey(PASSFILE))) {
      throw ToolException.invalid(
          "the options service and passfile are not used here: " + client.denial());
    }
    String service =
        requireNonNullElse(draft.options.remove(SERVICE), client.variable("PGSERVICE"));
    if (!service.isBlank()) {
      // The ports go after their hosts.
      service(client, service).entrySet().stream()
          .sorted(Comparator.comparing(entry -> !entry.getKey().equals("host")))
          .forEach(
              entry ->
                  options.inherit(
                      draft, entry.getKey(), entry.getValue(), "the service " + service));
    }
    for (String pair : VARIABLES) {
      String[] names = pair.split("=", 2);
      options.inherit(draft, names[1], client.variable(names[0]), names[0]);
    }
    draft.defaultPort(5432);
    if (draft.user.isEmpty()) {
      draft.user = System.getProperty("user.name");
    }
    if (draft.database.isEmpty()) {
      draft.database = draft.hostInUrl ? "postgres" : draft.user;
    }
    String socketFolder = place(draft);
    String named = draft.options.remove(PASSFILE);
    Optional<Path> passwords =
        Optional.ofNullable(named)
            .map(UserPaths::resolve)
            .or(() -> client.under("APPDATA", "postgresql/pgpass.conf"))
            .or(() -> client.under("HOME", ".pgpass"));
    if (!draft.hasPassword() && passwords.filter(Files::isRegularFile).isPresent()) {
      draft.credential = new PasswordFile(passwords.get(), socketFolder, client.secrets());
    }
  }

  /** Settles the host or the socket, and returns the socket's folder, or empty. */
  private static String place(TargetDraft draft) {
    String name = "/.s.PGSQL." + draft.endpoints.get(0).port();
    if (!draft.address.isEmpty()) { // An address means TCP, even beside the folder of a socket.
      draft.socket = "";
    }
    if (!draft.hasHost() && !draft.address.isEmpty()) {
      draft.hosts(draft.address);
      draft.address = "";
    }
    if (!draft.hasHost() && draft.client.granted() && draft.route.isDirect()) {
      draft.socket =
          Stream.of("/var/run/postgresql", "/tmp")
              .filter(folder -> Files.exists(Path.of(folder + name)))
              .findFirst()
              .orElse("");
    }
    if (!draft.hasHost() && draft.endpoints.size() == 1) {
      draft.hosts("localhost");
    }
    String folder = draft.socket;
    if (!folder.isEmpty() && !folder.endsWith(name)) {
      draft.socket = folder + name;
    }
    return folder;
  }

  private static Map<String, String> service(ClientEnvironment client, String name) {
    Optional<Path> own =
        client
            .file("PGSERVICEFILE", "APPDATA", "postgresql/.pg_service.conf")
            .or(() -> client.under("HOME", ".pg_service.conf"));
    List<Path> files =
        Stream.concat(own.stream(), client.under("PGSYSCONFDIR", "pg_service.conf").stream())
            .toList();
    for (Path file : files) {
      List<String> lines =
          ClientEnvironment.lines(file).stream()
              .map(String::strip)
              .filter(line -> !line.isEmpty() && !line.startsWith("#"))
              .toList();
      List<String> section =
          lines.stream().dropWhile(line -> !line.startsWith("[" + name + "]")).toList();
      if (!section.isEmpty()) {
        return settings(
            section.stream().skip(1).takeWhile(line -> !line.startsWith("[")).toList(), file);
      }
    }
    throw ToolException.invalid(
        "the service "
            + name
            + " is not defined in "
            + (files.isEmpty()
                ? "any file"
                : files.stream().map(Path::toString).collect(joining(" or ")))
            + ". PGSERVICEFILE names another file.");
  }

  /** Of two lines for one option, the first holds. */
  private static Map<String, String> settings(List<String> lines, Path file) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String line : lines) {
      String[] parts = line.split("=", 2);
      if (parts.length < 2 || !parts[0].matches("\\w+") || parts[0].equals(SERVICE)) {
        throw ToolException.invalid("a line of the service in " + file + " is not option=value.");
      }
      settings.putIfAbsent(parts[0], parts[1]);
    }
    return settings;
  }
}
