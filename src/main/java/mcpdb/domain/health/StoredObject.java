package mcpdb.domain.health;

/** The size of a table, collection, index or key. Figures are negative when unknown. */
public record StoredObject(String name, long bytes, long rows) {}
