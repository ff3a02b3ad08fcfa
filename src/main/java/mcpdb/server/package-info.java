/**
 * MCP over stdio: the line transport, with cancellation and progress, in front of the MCP Java
 * SDK's two servers. Every SDK import is here.
 */
@NullMarked
package mcpdb.server;

import org.jspecify.annotations.NullMarked;
