package mcpdb.engine.redis;

import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.Command;

/**
 * One page of SCAN, HSCAN, SSCAN or ZSCAN. The page is made to fit the reply, since its cursor
 * would skip whatever was cut off. In a cluster, SCAN's cursor is {@code node-cursor} and leads
 * through every primary.
 */
final class ScanPage {
  private static final Set<String> COMMANDS = Set.of("SCAN", "HSCAN", "SSCAN", "ZSCAN");
  private static final Pattern CLUSTER_CURSOR = Pattern.compile("(\\d{1,5})-(\\d{1,20})");
  private static final int DEFAULT_COUNT = 100;
  private static final int MOST_COUNT = 10_000;
  private static final int MOST_FETCHES = 100;

  /** The room left for the status line. */
  private static final int STATUS_BYTES = 400;

  private final Nodes nodes;
  private final Lease lease;
  private final RowSink sink;
  private final Command command;
  private final int cursorAt;
  private final int countAt;
  private final StepReader steps;
  private final ReplyMask mask;
  private boolean narrowed;

  ScanPage(Nodes nodes, Lease lease, Command asked, RowSink sink) {
    this.nodes = nodes;
    this.lease = lease;
    this.sink = sink;
    cursorAt = asked.name().equals("SCAN") ? 1 : 2;
    Command started = asked.size() == cursorAt ? asked.append(0) : asked;
    // The server obeys the last COUNT, so the one that is adjusted here goes at the end.
    long count = DEFAULT_COUNT;
    for (int i = cursorAt + 1;
        i < started.size();
        i += started.keyword(i).startsWith("NO") ? 1 : 2) {
      count = started.keyword(i).equals("COUNT") ? started.number(i + 1).orElse(count) : count;
    }
    command = started.append("COUNT", Math.min(count, MOST_COUNT));
    countAt = command.size() - 1;
    steps = new StepReader(nodes, lease, asked.keys());
    mask = new ReplyMask(KeyRules.of(nodes, lease));
  }

  static boolean handles(Command command) {
    return COMMANDS.contains(command.name())
        && (command.size() > 1 || command.name().equals("SCAN"));
  }

  void read() {
    BiFunction<String, Long, Page> pages = cursorAt == 1 ? pagesOfKeys() : pagesOfElements();
    String cursor = command.word(cursorAt);
    long count = command.number(countAt).orElseThrow();
    boolean filtered =
        command.find("MATCH", cursorAt + 1) > 0 || command.find("TYPE", cursorAt + 1) > 0;
    List<String> items = List.of();
    for (int fetches = 1; ; fetches++) {
      Page page = pages.apply(cursor, count);
      List<String> longer = Stream.concat(items.stream(), page.items().stream()).toList();
      int fitting = fitting(longer);
      boolean fits = fitting == longer.size();
      if (!fits && !items.isEmpty()) {
        break;
      }
      if (!fits && count > 1) {
        count = Math.max(1, Math.min(count / 2, count * fitting / longer.size()));
        continue;
      }
      items = longer;
      cursor = page.next();
      if (!fits) {
        sink.note("the server cannot split this page: MATCH reaches whatever was cut");
        break;
      }
      // A filter leaves few items of each page, and every further page would cost the model a call.
      if (cursor.equals("0")
          || fetches >= MOST_FETCHES
          || (narrowed && !steps.hasTime())
          || items.size() >= (filtered ? count : 1)) {
        break;
      }
    }
    mask.report(sink);
    CommandRunner.offer(items.stream(), sink);
    if (narrowed && !cursor.equals("0")) {
      sink.note("narrowed " + steps.budget().reason());
    }
    sink.note(cursor.equals("0") ? "scan complete" : "not complete: next cursor " + cursor);
  }

  private record Page(String next, List<String> items) {}

  private BiFunction<String, Long, Page> pagesOfElements() {
    String type =
        command.name().equals("HSCAN") ? "hash" : command.name().equals("SSCAN") ? "set" : "zset";
    Key key = Key.measure(nodes, lease, command.keys(), type).get(0);
    // An average that is mostly values says nothing about the fields' names.
    long average = command.find("NOVALUES", 3) > 0 ? -1 : key.average();
    StepReader.Source source = new StepReader.Source(key.weight(), average, 1, false);
    return (cursor, count) -> {
      StepReader.Part part =
          steps.read(source, count, first -> command.with(cursorAt, cursor).with(countAt, first));
      narrowed |= part.narrowed();
      return page(part.response());
    };
  }

  private BiFunction<String, Long, Page> pagesOfKeys() {
    List<Node> primaries = nodes.primaries(lease);
    return (cursor, count) -> keys(primaries, cursor, count);
  }

  private Page keys(List<Node> primaries, String cursor, long count) {
    Command asked = command.with(countAt, count).with(cursorAt, cursor);
    if (primaries.size() < 2) {
      return page(primaries.get(0).send(lease, asked));
    }
    Matcher parts = CLUSTER_CURSOR.matcher(cursor.equals("0") ? "0-0" : cursor);
    int node = parts.matches() ? Integer.parseInt(parts.group(1)) : primaries.size();
    if (node >= primaries.size()) {
      throw ToolException.invalid(
          "in a cluster, the cursor is 0 or the one that the last page gave.");
    }
    Page page = page(primaries.get(node).send(lease, asked.with(cursorAt, parts.group(2))));
    String nextNode = node + 1 < primaries.size() ? (node + 1) + "-0" : "0";
    return new Page(page.next().equals("0") ? nextNode : node + "-" + page.next(), page.items());
  }

  private Page page(Response response) {
    Response shown = mask.apply(command, response.orThrow());
    return new Page(shown.at(0).text(), Replies.items(command, shown.at(1)).toList());
  }

  /** How many of the items a reply can show without shortening any. */
  private int fitting(List<String> items) {
    long room = (long) lease.limits().maxReplyBytes() - STATUS_BYTES;
    int count = 0;
    for (String item : items) {
      room -= Texts.utf8Length(item) + 1;
      if ((room < 0 && count > 0) || count == sink.maxRows()) {
        break;
      }
      count++;
    }
    return count;
  }
}
