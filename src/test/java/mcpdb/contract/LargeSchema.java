package mcpdb.contract;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/** Tables of twenty columns each, where {@code area_n} refers to {@code area_(n/2)}. */
public final class LargeSchema {
  private static final int BATCH = 100;

  private LargeSchema() {}

  public static String create(SqlDatabase database, int tables) {
    String url = database.fresh();
    String fields =
        IntStream.rangeClosed(3, 20).mapToObj(i -> ", field_" + i + " int").collect(joining());
    for (int first = 1; first <= tables; first += BATCH) {
      database.execute(
          url,
          IntStream.range(first, Math.min(first + BATCH, tables + 1))
              .mapToObj(
                  n ->
                      "create table area_"
                          + n
                          + " (id int primary key, above int"
                          + fields
                          + ", foreign key (above) references area_"
                          + Math.max(1, n / 2)
                          + " (id))")
              .collect(joining(";", "begin;", ";commit")));
    }
    return url;
  }
}
