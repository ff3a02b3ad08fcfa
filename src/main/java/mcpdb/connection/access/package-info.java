/** The routes and credentials that use this machine's programs and sockets. */
@NullMarked
package mcpdb.connection.access;

import org.jspecify.annotations.NullMarked;
