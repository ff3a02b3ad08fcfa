package mcpdb.engine.mysql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.text.Texts;

/**
 * What the lines of SHOW GRANTS allow beyond reading.
 *
 * @param excess one entry for each object, as in "INSERT, UPDATE on `shop`.*"
 */
record Grants(boolean superuser, List<String> excess) {
  /** The rest of a line is left alone: on MariaDB it holds the password's hash. */
  private static final Pattern GRANT =
      Pattern.compile("GRANT (.+?) ON (.+?) TO .*?( WITH GRANT OPTION.*)?", Pattern.DOTALL);

  private static final Pattern ROLE = Pattern.compile("GRANT (`.+?) TO .*", Pattern.DOTALL);

  private static final Set<String> READING =
      Set.of(
          "USAGE",
          "SELECT",
          "SHOW VIEW",
          "SHOW DATABASES",
          "SHOW_ROUTINE",
          "SHOW CREATE ROUTINE",
          "PROCESS",
          "REPLICATION CLIENT",
          "BINLOG MONITOR",
          "SLAVE MONITOR",
          "REPLICA MONITOR");

  private static final int MOST_NAMED = 6;

  static Grants of(List<String> lines) {
    boolean superuser = false;
    Map<String, List<String>> byObject = new LinkedHashMap<>();
    List<String> roles = new ArrayList<>();
    for (String line : lines) {
      Matcher grant = GRANT.matcher(line);
      Matcher role = ROLE.matcher(line);
      if (role.matches()) {
        // An ordinary login sees the rights of its active roles alone.
        roles.add("whatever the role " + role.group(1) + " allows");
      } else if (grant.matches()) {
        List<String> rights =
            Stream.concat(
                    Arrays.stream(grant.group(1).replaceAll(" \\(.*?\\)", "").split(", ?", -1)),
                    Stream.ofNullable(grant.group(3)).map(option -> "GRANT OPTION"))
                .filter(right -> !READING.contains(right))
                .toList();
        superuser |=
            grant.group(2).equals("*.*")
                && (rights.contains("ALL PRIVILEGES") || rights.contains("SUPER"));
        byObject.computeIfAbsent(grant.group(2), object -> new ArrayList<>()).addAll(rights);
      }
    }
    return new Grants(
        superuser,
        Stream.concat(
                byObject.entrySet().stream()
                    .filter(entry -> !entry.getValue().isEmpty())
                    .map(
                        entry ->
                            Texts.some(entry.getValue(), MOST_NAMED) + " on " + entry.getKey()),
                roles.stream())
            .toList());
  }
}
