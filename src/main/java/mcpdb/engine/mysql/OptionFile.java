package mcpdb.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.target.ClientEnvironment;
import mcpdb.domain.text.UserPaths;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;

/**
 * Fills in what a URL leaves out as the mysql client does: from {@code ~/.my.cnf}, then {@code
 * MYSQL_PWD}.
 */
final class OptionFile {
  private static final Set<String> GROUPS =
      Set.of("client", "mysql", "client-server", "client-mariadb", "mariadb-client");
  private static final List<String> OPTIONS =
      List.of(
          "host",
          "socket",
          "port",
          "user",
          "password",
          "database",
          "ssl-mode",
          "ssl-ca",
          "ssl-cert",
          "ssl-key");
  private static final Pattern OPTION =
      Pattern.compile(
          "(?:loose[-_])?([\\w-]++)\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'((?:[^'\\\\]++|\\\\.)*+)'|([^#]*+))");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([btnrs\\\\\"'])");
  private static final int MOST_NESTED = 3;

  private final Map<String, String> values = new HashMap<>();

  private OptionFile() {}

  static void complete(TargetDraft draft, UrlOptions options) {
    draft
        .client
        .under("HOME", ".my.cnf")
        .ifPresent(
            path -> {
              OptionFile file = new OptionFile();
              file.read(path, 0);
              // The client takes the socket for localhost, and never for another host.
              if (file.values.containsKey("socket")
                  && !draft.hasHost()
                  && file.values.getOrDefault("host", "localhost").equals("localhost")) {
                file.values.remove("host");
              }
              OPTIONS.forEach(
                  name ->
                      options.inherit(
                          draft, name, file.values.getOrDefault(name, ""), path.toString()));
            });
    draft.inheritPassword(draft.client.variable("MYSQL_PWD"), "MYSQL_PWD");
  }

  /** A later line beats an earlier one. A file that anyone may write is passed over. */
  private void read(Path file, int depth) {
    if (depth > MOST_NESTED
        || ClientEnvironment.permits(file, PosixFilePermission.OTHERS_WRITE::equals)) {
      return;
    }
    boolean wanted = false;
    for (String raw : ClientEnvironment.lines(file)) {
      String line = raw.strip();
      Matcher option = OPTION.matcher(line);
      if (line.matches("!include(dir)?\\s.+")) {
        included(line).forEach(other -> read(other, depth + 1));
      } else if (line.startsWith("[")) {
        wanted =
            GROUPS.contains(
                line.substring(1).replaceFirst("].*", "").strip().toLowerCase(Locale.ROOT));
      } else if (wanted && option.lookingAt()) {
        String value =
            option.group(4) == null
                ? requireNonNullElse(option.group(2), option.group(3))
                : option.group(4).strip();
        values.put(
            option.group(1).replace('_', '-'),
            ESCAPE
                .matcher(value)
                .replaceAll(escape -> Matcher.quoteReplacement(escape.group().translateEscapes())));
      }
    }
  }

  private static List<Path> included(String directive) {
    Path path = UserPaths.resolve(directive.split("\\s+", 2)[1]);
    if (!directive.startsWith("!includedir")) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(file -> file.toString().endsWith(".cnf")).sorted().toList();
    } catch (IOException e) {
      return List.of();
    }
  }
}
