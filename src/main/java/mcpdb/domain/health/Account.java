package mcpdb.domain.health;

import java.util.List;

/**
 * What {@code doctor} reports about a login.
 *
 * @param encryption the TLS protocol in use, or empty for none
 * @param excessRights each thing beyond reading that the account may do, in a few words
 * @param unchecked what could not be found out and why, or empty
 * @param leastPrivilege the statements with which a person creates a read-only account
 * @param cautions whole lines on what may make its answers partial or its protection weaker
 * @param credentialStores where the engine keeps passwords or keys that the account may read
 */
public record Account(
    String user,
    String encryption,
    boolean superuser,
    List<String> excessRights,
    String unchecked,
    String leastPrivilege,
    List<String> cautions,
    List<String> credentialStores) {
  public Account(
      String user,
      String encryption,
      boolean superuser,
      List<String> excessRights,
      String unchecked,
      String leastPrivilege) {
    this(
        user, encryption, superuser, excessRights, unchecked, leastPrivilege, List.of(), List.of());
  }

  public Account with(List<String> lines) {
    return new Account(
        user,
        encryption,
        superuser,
        excessRights,
        unchecked,
        leastPrivilege,
        lines,
        credentialStores);
  }

  public Account reading(List<String> stores) {
    return new Account(
        user, encryption, superuser, excessRights, unchecked, leastPrivilege, cautions, stores);
  }
}
