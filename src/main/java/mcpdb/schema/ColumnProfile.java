package mcpdb.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.RankColumns;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;

/** The values that a sample holds for one column or path. */
final class ColumnProfile {
  private static final int SHOWN = 60;

  /** A longer value is told from others by its digest. MySQL's ranks look no further either. */
  private static final int KEPT = RankColumns.SIGNIFICANT;

  private static final int MOST_COMMON = 5;
  private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?([eE][+-]?\\d{1,3})?");
  private static final Pattern PLAIN_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]++)?");
  private static final Pattern TEXT_TYPE = Pattern.compile("(?i)char|text|string|keyword|enum");

  /** A search engine's types whose text sorts otherwise than their values. */
  private static final Pattern UNORDERED_TYPE = Pattern.compile("ip|version|geo_\\w+");

  private static final class Tally {
    final SampledValue value;
    final String shown;
    final Rows rows = new Rows();

    Tally(SampledValue whole) {
      value = new SampledValue(Texts.shorten(whole.text(), KEPT), whole.type(), whole.place());
      shown = Texts.shorten(whole.text(), SHOWN);
    }
  }

  /** Counts a row once, though a document's array gives several values for it. */
  private static final class Rows {
    int count;
    int last = -1;

    void add(int row) {
      count += row == last ? 0 : 1;
      last = row;
    }
  }

  private final String declaredType;
  private final Map<Object, Tally> tallies = new HashMap<>();
  private final Map<String, Rows> types = new LinkedHashMap<>();
  private final Rows withValue = new Rows();
  private final Rows present = new Rows();

  ColumnProfile(String declaredType) {
    this.declaredType = declaredType;
  }

  void add(SampledValue value, int row) {
    BigDecimal place = value.place();
    Object identity =
        value.text().length() > KEPT
            ? UUID.nameUUIDFromBytes(value.text().getBytes(UTF_8))
            : List.of(value.type(), place == null ? value.text() : place.stripTrailingZeros());
    tallies.computeIfAbsent(identity, key -> new Tally(value)).rows.add(row);
    withValue.add(row);
  }

  /** Notes that a row holds JSON of this type here. */
  void addType(String type, int row) {
    types.computeIfAbsent(type, key -> new Rows()).add(row);
    present.add(row);
    if (type.startsWith("object") || type.equals("array")) {
      withValue.add(row);
    }
  }

  int rowsPresent() {
    return present.count;
  }

  /** Whether its members say all there is to say about it. */
  boolean isOnlyAnObject() {
    return tallies.isEmpty() && types.keySet().equals(Set.of("object"));
  }

  private boolean isMasked() {
    return !tallies.isEmpty()
        && tallies.values().stream().allMatch(tally -> tally.shown.equals(Secrets.MASK));
  }

  /** Whether it has values for which nothing tells the engine's order. */
  boolean lacksOrder() {
    return !tallies.isEmpty() && !isMasked() && order().isEmpty();
  }

  private Optional<Comparator<SampledValue>> order() {
    List<SampledValue> values = tallies.values().stream().map(tally -> tally.value).toList();
    if (values.stream().allMatch(value -> value.place() != null)) {
      return Optional.of(SampledValue.ORDER);
    }
    if (!TEXT_TYPE.matcher(declaredType).find()
        && values.stream().allMatch(value -> NUMBER.matcher(value.text()).matches())) {
      return Optional.of(Comparator.comparing(value -> new BigDecimal(value.text())));
    }
    boolean known =
        !UNORDERED_TYPE.matcher(declaredType).matches()
            && values.stream()
                .allMatch(
                    value -> !value.type().isEmpty() || PLAIN_DATE.matcher(value.text()).matches());
    return known ? Optional.of(SampledValue.ORDER) : Optional.empty();
  }

  /** Its nulls, distinct count, least, greatest and commonest values. */
  List<String> summary(int rows) {
    String nulls = Texts.share(rows - withValue.count, rows);
    if (isMasked()) {
      return List.of(nulls, Secrets.MASK, Secrets.MASK, Secrets.MASK, "");
    }
    Optional<Comparator<Tally>> order =
        order().map(values -> Comparator.comparing(tally -> tally.value, values));
    String common =
        tallies.values().stream()
            .filter(tally -> tally.rows.count > 1)
            .sorted(
                Comparator.<Tally>comparingInt(tally -> -tally.rows.count)
                    .thenComparing(tally -> tally.shown))
            .limit(MOST_COMMON)
            .map(tally -> tally.shown + " (" + Texts.share(tally.rows.count, rows) + ")")
            .collect(joining("; "));
    return List.of(
        nulls,
        tallies.isEmpty() && withValue.count > 0 ? "" : String.valueOf(tallies.size()),
        order.flatMap(tallies.values().stream()::min).map(tally -> tally.shown).orElse(""),
        order.flatMap(tallies.values().stream()::max).map(tally -> tally.shown).orElse(""),
        common);
  }

  /** How often its path is there, and with which types. */
  List<String> shape(int rows) {
    return types.isEmpty()
        ? List.of("", "")
        : List.of(
            Texts.share(present.count, rows),
            types.entrySet().stream()
                .sorted(Comparator.comparingInt(type -> -type.getValue().count))
                .map(
                    type ->
                        type.getKey()
                            + (types.size() > 1
                                ? " (" + Texts.share(type.getValue().count, rows) + ")"
                                : ""))
                .collect(joining("; ")));
  }
}
