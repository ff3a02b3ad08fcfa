package mcpdb.tool.browse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.driver.DocumentDriver;
import mcpdb.driver.JoinEvidence;
import mcpdb.driver.SqlDriver;
import mcpdb.json.Json;
import mcpdb.schema.join.FromClause;
import mcpdb.schema.join.Link;
import mcpdb.schema.join.LookupPipeline;
import mcpdb.schema.join.Sample;
import org.jspecify.annotations.Nullable;

/**
 * Reads the samples behind a join's links. They pass the same guard and masks as a user's reads.
 */
abstract class JoinSamples implements Sample.Reader {
  final LeasedDriver db;

  private JoinSamples(LeasedDriver db) {
    this.db = db;
  }

  static JoinSamples of(LeasedDriver db) {
    return db.driver() instanceof SqlDriver sql
        ? new Sql(db, sql)
        : new Documents(db, (DocumentDriver) db.driver());
  }

  static FromClause fromClause(SqlDriver driver) {
    JoinEvidence evidence = driver.joinEvidence();
    return new FromClause(driver::quote, evidence::literal, evidence.arrays());
  }

  /**
   * In one round trip. Each row holds a link's place, then a type value or null, and then the
   * figures of a {@link Sample}.
   */
  abstract List<List<@Nullable String>> rows(Lease lease, List<Link> links);

  @Override
  public List<List<Sample>> read(List<Link> links) {
    List<Link> allowed =
        links.stream()
            .filter(
                link ->
                    link.columns().stream().noneMatch(column -> isMasked(link.child(), column))
                        && !isMasked(link.child(), link.typeColumn())
                        && link.parentColumns().stream()
                            .noneMatch(column -> isMasked(link.parent(), column)))
            .toList();
    IdentityHashMap<Link, List<Sample>> samples = new IdentityHashMap<>();
    JoinEvidence.briefly(
        db.lease(),
        lease -> {
          read(lease, allowed, samples);
          return samples;
        });
    return links.stream().map(link -> samples.getOrDefault(link, List.of())).toList();
  }

  private boolean isMasked(Table table, String column) {
    return !column.isEmpty() && db.lease().masks().masks(table.name(), column);
  }

  /** One table that the account may not read fails its whole group, which is then halved. */
  private void read(Lease lease, List<Link> links, IdentityHashMap<Link, List<Sample>> samples) {
    try {
      if (!links.isEmpty()) {
        rows(lease, links).stream()
            .collect(groupingBy(row -> Integer.valueOf(String.valueOf(row.get(0)))))
            .forEach(
                (place, rows) ->
                    samples.put(
                        links.get(place),
                        rows.stream().map(row -> sample(links.get(place), row)).toList()));
      }
    } catch (ToolException e) {
      db.lease().checkActive();
      if (links.size() > 1 && !lease.isStopped() && e.kind() != ErrorKind.TIMED_OUT) {
        read(lease, links.subList(0, links.size() / 2), samples);
        read(lease, links.subList(links.size() / 2, links.size()), samples);
      }
    }
  }

  private static Sample sample(Link link, List<@Nullable String> row) {
    IntToLongFunction count = at -> Long.parseLong(requireNonNullElse(row.get(at), "0"));
    return new Sample(
        requireNonNullElse(row.get(1), ""),
        count.applyAsLong(2),
        count.applyAsLong(3),
        count.applyAsLong(4),
        compares(link) ? count.applyAsLong(5) : -1,
        count.applyAsLong(6),
        count.applyAsLong(7) > 1);
  }

  static boolean compares(Link link) {
    return !link.isEnforced();
  }

  private static final class Sql extends JoinSamples {
    private final SqlDriver driver;

    Sql(LeasedDriver db, SqlDriver driver) {
      super(db);
      this.driver = driver;
    }

    @Override
    List<List<@Nullable String>> rows(Lease lease, List<Link> links) {
      Collected rows = new Collected();
      driver.query(
          lease,
          IntStream.range(0, links.size())
              .mapToObj(place -> select(lease, place, links.get(place)))
              .collect(joining(";\n")),
          () -> rows);
      return rows.rows;
    }

    private String value(Link link) {
      String column = driver.quote(link.column());
      if (link.isArray()) {
        return driver.joinEvidence().arrays().orElseThrow().elements().formatted(column);
      }
      // Applications without declared keys often write 0 for "none".
      return link.isNumeric() && compares(link)
          ? "CASE WHEN "
              + column
              + " = 0 AND (SELECT count(*) FROM "
              + link.parent().name().render(driver::quote)
              + " z WHERE z."
              + driver.quote(link.parentColumn())
              + " = 0) = 0 THEN NULL ELSE "
              + column
              + " END"
          : column;
    }

    private String select(Lease lease, int place, Link link) {
      int last = link.columns().size() - 1;
      FromClause clause = fromClause(driver);
      BiFunction<IntFunction<String>, String, String> each =
          (part, between) ->
              IntStream.rangeClosed(0, last).mapToObj(part).collect(joining(between));
      String values =
          each.apply(
              i -> (i == last ? value(link) : driver.quote(link.columns().get(i))) + " AS v" + i,
              ", ");
      String first =
          "("
              + driver
                  .joinEvidence()
                  .firstRows(
                      lease,
                      values
                          + (link.isPolymorphic()
                              ? ", " + driver.quote(link.typeColumn()) + " AS k"
                              : ""),
                      link.child().name().render(driver::quote),
                      Sample.ROWS)
              + ") s";
      String key = each.apply(i -> "v" + i, ", ") + (link.isPolymorphic() ? ", k" : "");
      String found = compares(link) ? "copies" : "0";
      return "SELECT "
          + place
          + " AS place, "
          + (link.isPolymorphic() ? "k" : "NULL")
          + " AS kind, sum(n) AS seen, sum(CASE WHEN v"
          + last
          + " IS NULL THEN 0 ELSE n END) AS filled, count(v"
          + last
          + ") AS apart, sum(CASE WHEN "
          + found
          + " > 0 THEN 1 ELSE 0 END) AS matched, sum(CASE WHEN "
          + found
          + " > 0 THEN n ELSE 0 END) AS kept, max("
          + found
          + ") AS most FROM (SELECT "
          + key
          + ", count(*) AS n FROM "
          + first
          + " GROUP BY "
          + key
          + ") d"
          + (compares(link)
              ? " LEFT JOIN (SELECT "
                  + each.apply(i -> clause.key(link, i, "p") + " AS w" + i, ", ")
                  + ", count(*) AS copies FROM "
                  + link.parent().name().render(driver::quote)
                  + " p WHERE "
                  + each.apply(
                      i ->
                          clause.key(link, i, "p") + " IN (SELECT s.v" + i + " FROM " + first + ")",
                      " AND ")
                  + " GROUP BY "
                  + each.apply(i -> clause.key(link, i, "p"), ", ")
                  + ") m ON "
                  + each.apply(i -> "m.w" + i + " = d.v" + i, " AND ")
              : "")
          + (link.isPolymorphic() ? " GROUP BY k" : "");
    }
  }

  private static final class Documents extends JoinSamples {
    private final DocumentDriver driver;

    Documents(LeasedDriver db, DocumentDriver driver) {
      super(db);
      this.driver = driver;
    }

    @Override
    List<List<@Nullable String>> rows(Lease lease, List<Link> links) {
      Collected rows = new Collected();
      String others =
          IntStream.range(1, links.size())
              .mapToObj(
                  place ->
                      ",{$unionWith:{coll:"
                          + Json.write(links.get(place).child().name().name())
                          + ",pipeline:["
                          + stages(place, links.get(place))
                          + "]}}")
              .collect(joining());
      driver.aggregate(
          lease,
          links.get(0).child().name().name(),
          "[" + stages(0, links.get(0)) + others + "]",
          rows);
      return rows.rows;
    }

    private static String stages(int place, Link link) {
      String limit = "{$limit:" + Sample.ROWS + "}";
      List<String> stages =
          new ArrayList<>(
              List.of(
                  limit,
                  "{$project:{_id:0,v:"
                      + Json.write("$" + link.column())
                      + (link.isPolymorphic() ? ",k:" + Json.write("$" + link.typeColumn()) : "")
                      + "}}"));
      stages.addAll(
          Collections.nCopies(
              LookupPipeline.arraysAround(link).size(),
              "{$unwind:{path:'$v',preserveNullAndEmptyArrays:true}}"));
      stages.add(limit);
      stages.add(
          "{$group:{_id:{v:{$ifNull:["
              + Json.write(link.needsConversion() ? LookupPipeline.toKey(link, "$v") : "$v")
              + ",null]},k:'$k'},n:{$sum:1}}}");
      if (compares(link)) {
        stages.add(LookupPipeline.lookup(link.parent(), "_id.v", link.parentColumn(), "p"));
      }
      stages.add("{$set:{m:{$cond:[{$eq:['$_id.v',null]},0,{$size:{$ifNull:['$p',[]]}}]}}}");
      stages.add(
          "{$group:{_id:'$_id.k',n:{$sum:'$n'},filled:{$sum:{$cond:[{$eq:['$_id.v',null]},0,'$n']}},apart:{$sum:{$cond:[{$eq:['$_id.v',null]},0,1]}},matched:{$sum:{$min:[1,'$m']}},kept:{$sum:{$cond:['$m','$n',0]}},most:{$max:'$m'}}}");
      stages.add(
          "{$project:{_id:0,row:[{$literal:"
              + place
              + "},'$_id','$n','$filled','$apart','$matched','$kept','$most']}}");
      return String.join(",", stages);
    }
  }

  /**
   * Keeps the few rows of all the statements. A row that comes again after a retry is kept once.
   */
  private static final class Collected implements RowSink {
    final List<List<@Nullable String>> rows = new ArrayList<>();

    @Override
    public int maxRows() {
      return Sample.ROWS;
    }

    @Override
    public void columns(List<ResultColumn> columns) {}

    @Override
    public boolean row(@Nullable String[] cells) {
      if (!rows.contains(Arrays.asList(cells))) {
        rows.add(Arrays.asList(cells));
      }
      return true;
    }

    @Override
    public boolean item(String json) {
      return row(
          Json.list(Json.at(Json.parse(json), "row")).stream()
              .map(cell -> cell == null ? null : Json.text(cell))
              .toArray(String[]::new));
    }

    @Override
    public void masked(Collection<String> names) {}

    @Override
    public void more() {}

    @Override
    public void note(String text) {}
  }
}
