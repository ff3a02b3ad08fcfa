/** What the files that this server writes have in common. */
@NullMarked
package mcpdb.domain.file;

import org.jspecify.annotations.NullMarked;
