/**
 * Immutable values that every layer shares (targets, limits, catalog entries, plans, observations),
 * the named errors, and {@link mcpdb.domain.Call}, which carries one call's deadline, cancellation
 * and trace. It depends on no other package.
 */
@NullMarked
package mcpdb.domain;

import org.jspecify.annotations.NullMarked;
