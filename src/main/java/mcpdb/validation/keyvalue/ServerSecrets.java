package mcpdb.validation.keyvalue;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.target.Secrets;

/** Where a server's reports about itself can hold a password. */
public final class ServerSecrets {
  private static final Pattern SETTING =
      Pattern.compile("(?i)pass|auth$|secret|token|credential|private|api.?key");
  private static final Set<String> CARRY_PASSWORDS =
      Set.of("AUTH", "HELLO", "MIGRATE", "ACL", "CONFIG", "SENTINEL", "MODULE");

  private ServerSecrets() {}

  public static boolean isSecretSetting(String name) {
    return SETTING.matcher(name).find();
  }

  /**
   * Another client's command, without arguments if a password could be among them. Older servers
   * log those as they came.
   */
  public static Command withoutPasswords(Command logged) {
    return CARRY_PASSWORDS.contains(logged.keyword(0))
        ? new Command(List.of(logged.name().split(" ", 2))).append(Secrets.MASK)
        : logged;
  }
}
