/**
 * Redis and Valkey, alone or as a cluster, on Lettuce. A table is a key or a group of keys, and a
 * database is a number. Keys and values are held throughout in their {@link
 * mcpdb.validation.keyvalue.BinaryText}, and become bytes only on the wire.
 */
@NullMarked
package mcpdb.engine.redis;

import org.jspecify.annotations.NullMarked;
