/**
 * JSON as plain maps, lists, strings and exact numbers, on Jackson's streaming layer, which loads
 * far less than its object mapper.
 */
@NullMarked
package mcpdb.json;

import org.jspecify.annotations.NullMarked;
