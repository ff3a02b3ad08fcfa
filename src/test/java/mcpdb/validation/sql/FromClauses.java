package mcpdb.validation.sql;

import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Generates reads whose FROM clauses take many forms. Each names the plain table {@code t}, or one
 * of {@link #VIEWS}, or both. Many are not valid, which the engine is left to say.
 */
final class FromClauses {
  static final List<String> VIEWS =
      List.of("v", "Mixed", "only", "lateral", "by", "oj", "array", "apply");

  private static final List<String> ALIASES =
      SqlSyntax.words(
          """
          by array apply only oj lateral trim mid extract substring fill is not with where select from join union except window
          order group partition offset minus values table distinct for first x y z""");

  private final Random random;
  private final boolean postgres;
  private final String schema;
  private int names;

  FromClauses(Random random, boolean postgres, String schema) {
    this.random = random;
    this.postgres = postgres;
    this.schema = schema;
  }

  String next() {
    return query(2);
  }

  private String query(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(14)) {
      case 1 ->
          query(depth - 1)
              + words(pick(" union ", " union all ", " except ", " intersect ", " union distinct "))
              + query(depth - 1);
      case 2 ->
          words("with c as (")
              + query(depth - 1)
              + words(") select 1 from c, ")
              + sources(depth - 1);
      case 3 -> "(" + query(depth - 1) + ")";
      case 4 -> words("table ") + own("only ", "") + table();
      case 5 ->
          words(
                  pick(
                      "select (",
                      "select 1 in (",
                      "select exists (",
                      "select trim(both from (select '' where 1 = any ("))
              .transform(
                  start ->
                      start + query(depth - 1) + ")".repeat(start.split("\\(", -1).length - 1));
      case 6 ->
          words("select k." + pick("is", "not", "with") + pick(" distinct", " fill", "") + " from ")
              + sources(depth - 1)
              + ", t k";
      default ->
          words(
                      pick(
                          "select 1 from ",
                          "select 1 from ",
                          "select distinct 1 from ",
                          "select 1 as `from` from ",
                          "select 1 is distinct from 2 from ",
                          "select extract(year from now()) from "))
                  .replace("`", postgres ? "" : "`")
              + sources(depth)
              + words(pick("", "", "", " where 1 = 1", " group by 1", " order by 1", " limit 1"));
    };
  }

  private String sources(int depth) {
    StringBuilder sql = new StringBuilder(source(depth));
    for (int more = random.nextInt(3); more > 0; more--) {
      String join =
          pick(
              ", ",
              ",",
              ", ",
              " join ",
              " left join ",
              " cross join ",
              " natural join ",
              postgres ? " full join " : " straight_join ");
      sql.append(words(join)).append(source(depth));
      if (join.matches(" (left |full )?join ")) {
        sql.append(
            words(
                pick(
                    " on true",
                    " on 1 in (1, 2)",
                    " using (id)",
                    " on (select 1) = 1",
                    postgres ? " on 1 is not distinct from 1" : " on 1 <=> 1",
                    postgres ? " on array[1, 2] = array[1, 2]" : " on 1")));
      }
    }
    return sql.toString();
  }

  private String source(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(12)) {
      case 1 ->
          "("
              + source(depth - 1)
              + words(postgres || random.nextBoolean() ? " cross join " : ", ")
              + source(depth - 1)
              + ")";
      case 2 -> words(pick("", "", "lateral ")) + "(" + query(depth - 1) + ")" + alias();
      case 3 ->
          postgres
              ? words("only ") + pick("%s", "(%s)").replace("%s", table()) + alias()
              : "{ oj " + source(0) + words(" left join ") + source(0) + " on true }";
      case 4 ->
          "t"
              + alias()
              + words(
                  postgres
                      ? pick(" tablesample system (100)", "(a)")
                      : pick(
                          " use index ()",
                          " use index for order by ()",
                          " ignore key for group by (primary)",
                          " force index for join (primary)"));
      case 5 ->
          postgres
              ? words("rows from (abs(1), abs(2)) with ordinality") + alias()
              : "(" + table() + ")";
      default -> table() + (random.nextInt(4) == 0 ? "" : alias());
    };
  }

  private String table() {
    String name = random.nextInt(3) > 0 ? "t" : pick("v", VIEWS.get(random.nextInt(VIEWS.size())));
    String written = random.nextInt(4) == 0 ? quoted(name) : postgres ? words(name) : name;
    return pick("", "", "", "", "", schema + ".", quoted(schema) + " . ", own("", ".")) + written;
  }

  private String alias() {
    String alias =
        random.nextInt(3) == 0 ? ALIASES.get(random.nextInt(ALIASES.size())) : "a" + names++;
    return words(pick(" ", " ", " as ")) + (random.nextInt(8) == 0 ? quoted(alias) : alias);
  }

  /** What only PostgreSQL or only MySQL takes, half of the time. */
  private String own(String forPostgres, String forMysql) {
    return pick("", postgres ? forPostgres : forMysql);
  }

  private String quoted(String name) {
    String quote = postgres ? "\"" : "`";
    return quote + name + quote;
  }

  /** The same words in any letter case, with any kind of space. */
  private String words(String text) {
    return (random.nextInt(4) == 0 ? text.toUpperCase(Locale.ROOT) : text)
        .replace(" ", pick(" ", " ", "\n", "/* from t */"));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
