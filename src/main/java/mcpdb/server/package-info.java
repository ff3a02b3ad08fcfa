/**
 * MCP over stdio: the line transport, both protocol generations on the MCP Java SDK, cancellation,
 * progress and prompts. Every SDK import is here.
 */
@NullMarked
package mcpdb.server;

import org.jspecify.annotations.NullMarked;
