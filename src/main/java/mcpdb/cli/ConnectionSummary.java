package mcpdb.cli;

import java.util.List;
import java.util.stream.Stream;
import mcpdb.config.Settings;
import mcpdb.connection.Profile;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;

/** The configured connections in a few words, for the handshake. It connects to none of them. */
final class ConnectionSummary {
  private static final int MOST = 20;

  private ConnectionSummary() {}

  static String of(Settings settings) {
    // Names are compared, because linking the records' own equals takes a fifth of the start.
    String active = settings.initial().name();
    List<String> each =
        Stream.concat(
                Stream.of(describe(settings.initial(), true)),
                settings.profiles().stream()
                    .filter(profile -> !profile.name().equals(active))
                    .map(profile -> describe(profile, false)))
            .toList();
    return "Connections at start: "
        + String.join(
            "; ", Texts.some(each, MOST, rest -> "and " + rest + " more in list_connections"))
        + ".";
  }

  private static String describe(Profile profile, boolean active) {
    ConnectionTarget target = profile.target();
    boolean sample = profile.origin().equals(Profile.SAMPLE);
    return profile.name()
        + " ("
        + (target == null ? "did not load" : target.engine())
        + (active ? ", active" : "")
        + (sample ? ", sample data" : "")
        + (sample || profile.notes().isPresent() ? ", has team notes" : "")
        + ")"
        + Texts.part(": ", Texts.brief(profile.description(), 200));
  }
}
