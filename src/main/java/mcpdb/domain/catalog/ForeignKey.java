package mcpdb.domain.catalog;

import java.util.List;

/**
 * A reference from one table's columns to another's.
 *
 * @param actions such as {@code on delete cascade}; empty for the default
 */
public record ForeignKey(
    TableName from, List<String> columns, TableName to, List<String> toColumns, String actions) {}
