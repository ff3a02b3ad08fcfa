package mcpdb.driver;

import java.lang.module.ModuleDescriptor.Version;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges a server's version against the oldest that its engine supports. */
public final class OldestVersions {
  private static final Pattern VERSION = Pattern.compile("(\\D+) (\\d{1,9}(?:\\.\\d{1,9})*).*");

  private OldestVersions() {}

  /** A sentence that names the version needed, if this one is older. */
  public static Optional<String> shortfall(Engine engine, String version) {
    Matcher found = VERSION.matcher(version);
    // Azure SQL is always current, and always calls itself 12.
    if (!found.matches() || version.contains("Azure")) {
      return Optional.empty();
    }
    String product = found.group(1);
    return Optional.ofNullable(engine.oldestVersions().get(product))
        // What follows a space is the name under which that version was sold.
        .filter(
            oldest ->
                Version.parse(found.group(2))
                        .compareTo(Version.parse(oldest.replaceFirst(" .*", "")))
                    < 0)
        .map(
            oldest ->
                "The server is "
                    + product
                    + " "
                    + found.group(2)
                    + ", and the tools need "
                    + product
                    + " "
                    + oldest
                    + " or later.");
  }
}
