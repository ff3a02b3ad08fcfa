/** Wording, and matching of what people type. */
@NullMarked
package mcpdb.domain.text;

import org.jspecify.annotations.NullMarked;
