/**
 * Pure logic over the engine-neutral catalog: resolving names, ranking a search, wording a table,
 * profiling a sample, finding join paths and comparing schemas. No I/O.
 */
@NullMarked
package mcpdb.schema;

import org.jspecify.annotations.NullMarked;
