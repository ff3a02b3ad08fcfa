/** The failures that a reply can report. */
@NullMarked
package mcpdb.domain.error;

import org.jspecify.annotations.NullMarked;
