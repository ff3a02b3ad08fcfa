/**
 * What all tools share: their declared parameters, the lenient reading of arguments, the turning of
 * failures into replies, and the runner that watches each call's deadline. The tools themselves are
 * in one sub-package for each group.
 */
@NullMarked
package mcpdb.tool;

import org.jspecify.annotations.NullMarked;
