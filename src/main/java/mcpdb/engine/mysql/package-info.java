/**
 * MySQL 8 and MariaDB 10.6 and later, on Connector/J. Which of the two a server is, is learnt from
 * it and not from the URL. A session is locked down once, so that a read is one round trip.
 */
@NullMarked
package mcpdb.engine.mysql;

import org.jspecify.annotations.NullMarked;
