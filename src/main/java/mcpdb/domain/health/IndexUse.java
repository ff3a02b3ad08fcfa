package mcpdb.domain.health;

import mcpdb.domain.catalog.TableName;

/**
 * How often an index was read.
 *
 * @param bytes negative when unknown
 * @param since when the count began
 */
public record IndexUse(TableName table, String index, long scans, long bytes, String since) {}
