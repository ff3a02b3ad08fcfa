/**
 * Turns plans, sessions, gauges and indexes into findings, worst first, each with its evidence and
 * a next step. The same rules serve every engine. No I/O.
 */
@NullMarked
package mcpdb.advice;

import org.jspecify.annotations.NullMarked;
