package mcpdb.validation.sql;

import java.util.List;
import java.util.Set;

/**
 * One statement that passed layer one.
 *
 * @param text from its first token to its last, as written
 * @param mentions its own and its preamble's, which only the catalog can judge
 * @param sortsWithoutLimit whether it is a SELECT that ends in ORDER BY, so that a LIMIT put after
 *     it changes only how many rows come
 * @param preamble that of its call
 */
public record SqlStatement(
    String text,
    List<Token> tokens,
    Set<Mention> mentions,
    boolean sortsWithoutLimit,
    Preamble preamble) {}
