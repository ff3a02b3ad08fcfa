package mcpdb.notes;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Reads a Markdown text, in which each heading starts a note. */
final class MarkdownNotes {
  private static final Pattern FRONT_MATTER =
      Pattern.compile("\\A---[ \\t]*\\n(?=[\\w-]+:)(?s:.*?)\\n---[ \\t]*(?=\\n|\\z)");

  /** Editors that are not made for Markdown leave these, and nobody can see them. */
  private static final Pattern ODD_SPACE = Pattern.compile("[\\u00A0\\u202F\\u3000]");

  private static final Pattern TIGHT_HEADING = Pattern.compile("^(#{1,6})(?=[\\p{L}`])");

  /** What stands around a name in "📦 Orders table", "Table: orders" and "orders.status (int)". */
  private static final Pattern DECORATION =
      Pattern.compile(
          "(?i)^[^\\p{L}\\p{N}_\"\\[]*+(?:\\d+[.)]\\s++)?(?:(?:the\\s++)?(?:table|view|collection|column|field)\\s*+[:\\s]\\s*+|the\\s++)?|(?:\\s+(?:table|view|collection|column|field))?(?:\\s*[(（][^()]*[)）])?[^\\p{L}\\p{N}_\"\\]]*$");

  private static final String NAME = "(?:\"[^\"]++\"|\\[[^]]++]|[\\p{L}\\p{N}_$-]++)";
  private static final String COLUMN = "(" + NAME + "(?:\\." + NAME + ")+)";
  private static final Pattern EQUALITY =
      Pattern.compile(
          "(?:arrayJoin\\()?"
              + COLUMN
              + "\\)?\\s*==?\\s*(?:(?i:any)\\s*\\(\\s*)?"
              + COLUMN
              + "\\)?");
  private static final Pattern JOIN =
      Pattern.compile(
          "(?i)^[\\s>*+-]*+(?:\\d+[.)]\\s++)?\\**join\\b[*:\\s]*+("
              + EQUALITY.pattern()
              + "(?:\\s+and\\s+"
              + EQUALITY.pattern()
              + ")*)(?:,?\\s+(?:and|where|when|if)\\s+(?<further>.+))?");
  private final List<String> lines;
  private final String file;
  private final List<Note> notes = new ArrayList<>();
  private final List<FencedCodeBlock> fences = new ArrayList<>();
  private final List<Heading> headings = new ArrayList<>();
  private final BitSet fenced = new BitSet();
  private int nextFence;

  private MarkdownNotes(List<String> lines, String file) {
    this.lines = lines;
    this.file = file;
  }

  /** Text in front of the first heading is a note named after the file. */
  static List<Note> read(String content, String file) {
    String text = String.join("\n", content.replace("\uFEFF", "").lines().toList());
    text =
        FRONT_MATTER
            .matcher(text)
            .replaceFirst(matter -> "\n".repeat((int) matter.group().lines().count() - 1));
    MarkdownNotes reader = new MarkdownNotes(new ArrayList<>(text.lines().toList()), file);
    reader.parse();
    if (reader.mendHeadings()) {
      reader.parse();
    }
    return reader.notes();
  }

  private void parse() {
    fences.clear();
    headings.clear();
    fenced.clear();
    Parser.builder()
        .includeSourceSpans(IncludeSourceSpans.BLOCKS)
        .build()
        .parse(String.join("\n", lines))
        .accept(
            new AbstractVisitor() {
              @Override
              public void visit(HtmlBlock html) {
                if (html.getLiteral().strip().startsWith("<!--")) {
                  IntStream.rangeClosed(first(html), last(html))
                      .forEach(line -> lines.set(line, ""));
                }
              }

              @Override
              public void visit(Heading heading) {
                headings.add(heading);
              }

              @Override
              public void visit(FencedCodeBlock fence) {
                fences.add(fence);
                fenced.set(first(fence), last(fence) + 1);
              }
            });
  }

  /** People type {@code #orders} and mean a heading. Returns whether a line changed. */
  private boolean mendHeadings() {
    boolean changed = false;
    for (int i = fenced.nextClearBit(0); i < lines.size(); i = fenced.nextClearBit(i + 1)) {
      String mended =
          TIGHT_HEADING
              .matcher(ODD_SPACE.matcher(lines.get(i)).replaceAll(" "))
              .replaceFirst("$1 ");
      changed |= !mended.equals(lines.set(i, mended));
    }
    return changed;
  }

  private List<Note> notes() {
    add(
        file.replaceAll(".*[/\\\\]|\\.\\w+$", ""),
        "",
        false,
        0,
        headings.isEmpty() ? lines.size() : first(headings.get(0)));
    Deque<Heading> above = new ArrayDeque<>();
    for (int i = 0; i < headings.size(); i++) {
      Heading heading = headings.get(i);
      while (!above.isEmpty() && above.peek().getLevel() >= heading.getLevel()) {
        above.pop();
      }
      String title = title(heading);
      String name = name(title);
      boolean inCode = lines.get(first(heading)).contains("`" + name + "`");
      add(
          title,
          above.isEmpty() ? "" : name(title(above.peek())),
          inCode || name.matches("[\\p{L}\\p{N}]*+(?:[_.][\\p{L}_][\\p{L}\\p{N}]*+)++"),
          last(heading) + 1,
          i + 1 < headings.size() ? first(headings.get(i + 1)) : lines.size());
      above.push(heading);
    }
    return notes;
  }

  private static String title(Heading heading) {
    StringBuilder title = new StringBuilder();
    heading.accept(
        new AbstractVisitor() {
          @Override
          public void visit(Text text) {
            title.append(text.getLiteral());
          }

          @Override
          public void visit(Code code) {
            title.append(code.getLiteral());
          }
        });
    return title.toString().strip().replaceFirst("[:：]$", "");
  }

  private void add(String title, String within, boolean exact, int from, int to) {
    String text = String.join("\n", lines.subList(from, to)).strip();
    if (text.isEmpty() || title.isEmpty()) {
      return;
    }
    List<Note.Query> queries = new ArrayList<>();
    while (nextFence < fences.size() && first(fences.get(nextFence)) < to) {
      FencedCodeBlock fence = fences.get(nextFence++);
      queries.add(
          new Note.Query(
              fence.getInfo().strip().toLowerCase(Locale.ROOT), fence.getLiteral().strip()));
    }
    List<Note.Join> joins =
        IntStream.range(from, to)
            .filter(line -> !fenced.get(line))
            .mapToObj(line -> JOIN.matcher(lines.get(line).replace("`", "").replace("\\_", "_")))
            .filter(Matcher::find)
            .map(
                line ->
                    new Note.Join(
                        EQUALITY
                            .matcher(line.group(1))
                            .results()
                            .map(pair -> new Note.Equality(pair.group(1), pair.group(2)))
                            .toList(),
                        requireNonNullElse(line.group("further"), "").strip()))
            .toList();
    notes.add(
        new Note(
            title,
            name(title),
            within,
            exact,
            text,
            queries,
            joins,
            file + ":" + Math.max(1, from)));
  }

  private static int first(Node block) {
    return block.getSourceSpans().get(0).getLineIndex();
  }

  private static int last(Node block) {
    return block.getSourceSpans().get(block.getSourceSpans().size() - 1).getLineIndex();
  }

  private static String name(String title) {
    return DECORATION.matcher(title).replaceAll("").strip();
  }
}
