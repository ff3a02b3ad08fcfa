package mcpdb.domain.catalog;

/** A database on a server. {@code detail} is a short fact about it, or empty. */
public record Database(String name, boolean system, String detail) {}
