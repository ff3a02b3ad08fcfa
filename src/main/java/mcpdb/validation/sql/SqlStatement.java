package mcpdb.validation.sql;

import java.util.List;
import java.util.Set;

/**
 * One statement that passed layer one.
 *
 * @param text from its first token to its last, as written
 * @param functions possible calls that neither a list nor the operator has settled
 * @param sortsWithoutLimit whether it is a SELECT that ends in ORDER BY, so that a LIMIT put after
 *     it changes only how many rows come
 */
public record SqlStatement(
    String text, List<Token> tokens, Set<FunctionUse> functions, boolean sortsWithoutLimit) {}
