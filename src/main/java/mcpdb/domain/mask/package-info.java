/** What is kept from the model: the operator's rules, and whatever plainly is a credential. */
@NullMarked
package mcpdb.domain.mask;

import org.jspecify.annotations.NullMarked;
