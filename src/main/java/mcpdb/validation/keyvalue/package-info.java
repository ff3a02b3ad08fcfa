/**
 * Layer one for Redis and Valkey: the allowlist of read commands, what of a server's answers is
 * secret, and how bytes are spelt as text. No I/O.
 */
@NullMarked
package mcpdb.validation.keyvalue;

import org.jspecify.annotations.NullMarked;
