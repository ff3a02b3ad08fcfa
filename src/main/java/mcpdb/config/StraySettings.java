package mcpdb.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.connection.Profile;
import mcpdb.connection.access.SshTunnel;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.CloseNames;

/**
 * Finds the variables that are meant for a profile and name none. Without its setting, a profile
 * would go past its bastion or show what it was to protect, so each one that could have been meant
 * is blocked.
 */
final class StraySettings {
  private static final Pattern STRAY =
      Pattern.compile("(?i)(DB_PASSWORD_COMMAND|DB_[A-Z]+)(?:_(.*))?");
  private static final List<String> RULES = List.of(MaskReader.MASK, MaskReader.HIDE);
  private final Variables variables;
  private final List<Profile> profiles;

  StraySettings(Variables variables, List<Profile> profiles) {
    this.variables = variables;
    this.profiles = profiles;
  }

  /** The profiles, of which those that a stray may have been meant for are blocked. */
  List<Profile> block() {
    List<Profile> checked = new ArrayList<>(profiles);
    for (String name : variables.names()) {
      Matcher parts = STRAY.matcher(name);
      if (parts.matches() && isStray(name, parts.group(1))) {
        String setting = parts.group(1);
        Set<String> meant = meant(setting, requireNonNullElse(parts.group(2), ""));
        // If the rules are not in force, connect must not become a way around them.
        Masks guard = MaskReader.holdsRules(name) ? MaskReader.hidingAll(name) : Masks.DEFAULT;
        String cause = cause(name, setting);
        checked.replaceAll(
            profile -> meant.contains(profile.name()) ? profile.blocked(cause, guard) : profile);
      }
    }
    return List.copyOf(checked);
  }

  private boolean isStray(String name, String setting) {
    if (MaskReader.holdsRules(name)) {
      return variables.has(name)
          && !RULES.contains(name)
          && RULES.stream()
              .noneMatch(
                  rules ->
                      configured()
                          .anyMatch(profile -> MaskReader.isSettingOf(name, rules, profile)));
    }
    boolean counts =
        switch (setting) {
          // An empty one is a bastion that a template did not fill in, unless its URL is empty too.
          case TargetReader.SSH ->
              configured().findAny().isPresent()
                  && (variables.has(name)
                      || !variables.names().contains(name.replace(setting, "DB_URL")));
          case TargetReader.COMMAND -> variables.has(name);
          case ProfileReader.NOTES -> variables.has(name) && !name.equals(setting);
          default -> false;
        };
    return counts
        && profiles.stream()
            .noneMatch(profile -> TargetReader.isFor(name, setting, profile.name()));
  }

  private Stream<String> configured() {
    return profiles.stream()
        .filter(profile -> !profile.origin().equals(Profile.SAMPLE))
        .map(Profile::name);
  }

  /** Those whose names are a slip of the hand away, or else all that lack the setting. */
  private Set<String> meant(String setting, String suffix) {
    List<Profile> lacking = profiles.stream().filter(profile -> !has(profile, setting)).toList();
    Set<String> open =
        (lacking.isEmpty() ? profiles : lacking).stream().map(Profile::name).collect(toSet());
    Set<String> close =
        open.stream()
            .filter(
                name ->
                    !suffix.isEmpty()
                        && Math.abs(name.length() - suffix.length()) <= 2
                        && !CloseNames.closest(suffix, List.of(name)).isEmpty())
            .collect(toSet());
    return close.isEmpty() ? open : close;
  }

  private boolean has(Profile profile, String setting) {
    ConnectionTarget target = profile.target();
    return switch (setting) {
      case TargetReader.SSH ->
          target != null && (target.isFile() || target.route() instanceof SshTunnel);
      case TargetReader.COMMAND ->
          target != null && (target.isFile() || target.credential().mayBeToken());
      case ProfileReader.NOTES -> variables.nameFor(setting, profile.name()).isPresent();
      default -> false;
    };
  }

  private String cause(String name, String setting) {
    boolean rules = MaskReader.holdsRules(name);
    List<String> known =
        rules
            ? RULES.stream()
                .flatMap(
                    each ->
                        Stream.concat(
                            Stream.of(each),
                            configured().map(profile -> MaskReader.settingOf(each, profile))))
                .toList()
            : profiles.stream()
                .map(
                    profile ->
                        profile.name().equals("default")
                            ? setting
                            : MaskReader.settingOf(setting, profile.name()))
                .toList();
    String problem =
        rules && !RULES.contains(setting)
            ? " is not a setting. "
            : name.equals(setting)
                ? " belongs to no profile, since DB_URL is not set. "
                : " belongs to no profile. ";
    return name + problem + CloseNames.hintOrAll(name, known);
  }
}
