/**
 * Elasticsearch and OpenSearch. Each product's own client carries the requests, behind {@code
 * HttpConnection}; all else is one piece of JSON logic. Layer two is {@code Api}, the closed set of
 * requests that can be sent.
 */
@NullMarked
package mcpdb.engine.search;

import org.jspecify.annotations.NullMarked;
