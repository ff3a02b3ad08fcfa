package mcpdb.domain.health;

/** The time that one kind of statement has taken. {@code detail} is further evidence, or empty. */
public record StatementLoad(String statement, long calls, double totalMillis, String detail) {}
