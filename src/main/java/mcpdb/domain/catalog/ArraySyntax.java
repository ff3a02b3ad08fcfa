package mcpdb.domain.catalog;

/**
 * How an engine's SQL joins through an array.
 *
 * @param holds the format of the condition that an array, its first argument, holds a value
 * @param elements the format of what to select to get a row for each element
 * @param caution what that condition does with repeated and missing elements, and the other way to
 *     join
 */
public record ArraySyntax(String holds, String elements, String caution) {}
