/**
 * Layer one for Elasticsearch and OpenSearch: which index names and search bodies may be sent. No
 * I/O.
 */
@NullMarked
package mcpdb.validation.search;

import org.jspecify.annotations.NullMarked;
