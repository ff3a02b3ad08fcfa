/**
 * PostgreSQL 12 and later, on pgjdbc. A read is one round trip inside a read-only transaction.
 * Behind a pooler it leaves nothing in the session, so it works through PgBouncer in transaction
 * mode.
 */
@NullMarked
package mcpdb.engine.postgres;

import org.jspecify.annotations.NullMarked;
