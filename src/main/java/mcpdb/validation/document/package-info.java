/**
 * Reads MongoDB filters and pipelines into BSON, and judges that BSON twice: {@link
 * mcpdb.validation.document.OperatorGuard} by what must not occur, and {@link
 * mcpdb.validation.document.CommandAllowlist} by what may. The two share no rule. No I/O.
 */
@NullMarked
package mcpdb.validation.document;

import org.jspecify.annotations.NullMarked;
