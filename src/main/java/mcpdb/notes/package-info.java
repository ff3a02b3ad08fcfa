/** The team's notes on a database: read from Markdown or a dbt manifest, and tied to its tables. */
@NullMarked
package mcpdb.notes;

import org.jspecify.annotations.NullMarked;
