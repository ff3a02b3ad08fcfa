package mcpdb.domain.target;

/**
 * A password, or the lack of one, that the profile does not show, so that a rejection has to
 * explain it.
 */
public record ImpliedPassword(Secret current, String advice) implements Credential {}
