package mcpdb.domain.health;

/**
 * How often something has happened.
 *
 * @param event its words, with "(s)" where the plural has an s, or starting with "bytes"
 * @param hourlyLimit the rate from which it is a problem; 0 if it never is
 */
public record Counter(
    String event, double count, Period period, double hourlyLimit, String remedy) {}
