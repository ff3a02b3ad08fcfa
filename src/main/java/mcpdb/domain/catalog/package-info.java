/** What a database says of its own structure. */
@NullMarked
package mcpdb.domain.catalog;

import org.jspecify.annotations.NullMarked;
