package mcpdb.engine.postgres;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.target.ClientEnvironment;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Secrets;

/**
 * {@code .pgpass}. It is read at each open, since its lines differ by database and may be
 * rewritten.
 *
 * @param socketFolder empty over TCP
 */
record PasswordFile(Path file, String socketFolder, Secrets secrets) implements Credential {
  private static final String FIELD = "((?:[^:\\\\]++|\\\\.)*+)";
  private static final Pattern LINE = Pattern.compile("(?!#)" + (FIELD + ":").repeat(4) + FIELD);

  /** No line is for every login. */
  @Override
  public Secret current() {
    return Secret.NONE;
  }

  @Override
  public Secret current(ConnectionTarget login) {
    List<String> lines = isExposed() ? List.of() : ClientEnvironment.lines(file);
    for (Endpoint server : login.endpoints()) {
      for (String line : lines) {
        Matcher fields = LINE.matcher(line);
        if (fields.lookingAt()
            && (matches(fields.group(1).toLowerCase(Locale.ROOT), server.host())
                || (!socketFolder.isEmpty() && matches(fields.group(1), socketFolder)))
            && matches(fields.group(2), String.valueOf(server.port()))
            && matches(fields.group(3), login.database())
            && matches(fields.group(4), login.user())) {
          String password = plain(fields.group(5));
          // A mask over the name of the user or the database would give such a password away.
          if (!List.of(login.user(), login.database()).contains(password)) {
            secrets.add(password);
          }
          return new Secret(password);
        }
      }
    }
    return Secret.NONE;
  }

  @Override
  public String advice() {
    return isExposed()
        ? file + " was not read, because others have access to it. Run chmod 600 on it."
        : "Check the user, and that "
            + file
            + " has the right line for this host, port, database and user.";
  }

  private boolean isExposed() {
    return ClientEnvironment.permits(file, permission -> !permission.name().startsWith("OWNER"));
  }

  private static boolean matches(String field, String value) {
    return field.equals("*") || plain(field).equals(value);
  }

  private static String plain(String field) {
    return field.replaceAll("\\\\(.)", "$1");
  }
}
