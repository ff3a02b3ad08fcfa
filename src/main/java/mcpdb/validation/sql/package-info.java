/**
 * Read-only layer one for SQL. One lexer, driven by a dialect's {@link
 * mcpdb.validation.sql.SqlSyntax}, splits the text and refuses what it cannot read with certainty;
 * one rule set judges the tokens; JSqlParser can veto. No I/O.
 */
@NullMarked
package mcpdb.validation.sql;

import org.jspecify.annotations.NullMarked;
