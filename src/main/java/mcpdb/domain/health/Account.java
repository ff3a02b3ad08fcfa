package mcpdb.domain.health;

import java.util.List;

/**
 * What {@code doctor} reports about a login.
 *
 * @param encryption the TLS protocol in use, or empty for none
 * @param excessRights each thing beyond reading that the account may do, in a few words
 * @param unchecked what could not be found out and why, or empty
 * @param leastPrivilege the statements with which a person creates a read-only account
 */
public record Account(
    String user,
    String encryption,
    boolean superuser,
    List<String> excessRights,
    String unchecked,
    String leastPrivilege) {}
