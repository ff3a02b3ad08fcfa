/** The command line: serving on stdio, and the commands for people. */
@NullMarked
package mcpdb.cli;

import org.jspecify.annotations.NullMarked;
