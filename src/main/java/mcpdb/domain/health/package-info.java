/** What a diagnosis observes and concludes. */
@NullMarked
package mcpdb.domain.health;

import org.jspecify.annotations.NullMarked;
