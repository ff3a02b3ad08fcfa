/** Whole results as CSV, JSON lines or workbooks, streamed into the export folder. */
@NullMarked
package mcpdb.format.export;

import org.jspecify.annotations.NullMarked;
