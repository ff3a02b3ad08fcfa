package mcpdb.domain.health;

import mcpdb.domain.catalog.TableName;

/**
 * How often an index was read on a server that is no replica.
 *
 * @param bytes negative when unknown
 */
public record IndexUse(TableName table, String index, long scans, long bytes, Period period) {}
