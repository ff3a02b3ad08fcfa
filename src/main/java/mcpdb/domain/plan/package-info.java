/** Query plans, in terms that hold on every engine. */
@NullMarked
package mcpdb.domain.plan;

import org.jspecify.annotations.NullMarked;
