package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;

/**
 * Follows a statement through views and function bodies to all that it reaches, and refuses it if
 * any of that has effects. What it learns of a name, it remembers for a minute.
 */
public final class ReachAnalysis {
  /** Reads the catalog. A mention with nothing behind it may be left out of the answer. */
  public interface Lookup {
    Map<Mention, List<Definition>> definitions(Set<Mention> mentions);
  }

  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int MOST_REMEMBERED = 20_000;

  /** The effects behind which any table may be read. */
  private static final Pattern HIDES_TABLES = Pattern.compile("dynamic SQL|cannot be checked");

  /** A definition, read, with the effects of its own. */
  private record Node(
      Definition definition, List<String> effects, boolean unread, Set<Mention> mentions) {}

  private record Verdict(List<Node> nodes, long time) {}

  /** A mention, and the definitions through which it was reached. */
  private record Step(Mention mention, List<String> chain, boolean vouched) {}

  private final SqlSyntax syntax;
  private final AllowedFunctions allowed;
  private final LongSupplier clock;
  private final Map<Mention, Verdict> verdicts = new ConcurrentHashMap<>();

  public ReachAnalysis(SqlSyntax syntax, Set<String> allowed, LongSupplier nanoClock) {
    this.syntax = syntax;
    this.allowed = new AllowedFunctions(allowed);
    this.clock = nanoClock;
  }

  /**
   * Those of the mentions that are not known now, and had nothing behind them if they ever were.
   */
  public Set<Mention> presumablyPlain(Set<Mention> mentions) {
    return mentions.stream()
        .filter(
            mention -> {
              Verdict last = verdicts.get(mention);
              return last == null || (!isFresh(last) && last.nodes().isEmpty());
            })
        .collect(Collectors.toSet());
  }

  public void rememberAsPlain(Set<Mention> mentions) {
    mentions.forEach(mention -> remember(mention, List.of()));
  }

  /** After a failure, since someone may now create or mend what was named. */
  public void doubt(Set<Mention> mentions) {
    long old = clock.getAsLong() - MEMORY_NANOS;
    mentions.forEach(
        mention ->
            verdicts.computeIfPresent(
                mention, (same, verdict) -> new Verdict(verdict.nodes(), old)));
  }

  /** Costs one lookup for each level of definitions that is not remembered. */
  public Reach of(Set<Mention> mentions, Lookup lookup) {
    Walk walk = new Walk();
    List<Step> level =
        mentions.stream().map(mention -> new Step(mention, List.of(), false)).toList();
    while (!level.isEmpty()) {
      Map<Mention, List<Node>> nodes = resolve(level.stream().map(Step::mention).toList(), lookup);
      level =
          level.stream()
              .flatMap(
                  step -> walk.visit(step, nodes.getOrDefault(step.mention(), List.of())).stream())
              .toList();
    }
    return new Reach(
        walk.tables,
        walk.code,
        walk.filtered,
        syntax.rowSecurity ? walk.unchecked : Set.of(),
        walk.undoesSettings,
        walk.unread);
  }

  private Map<Mention, List<Node>> resolve(List<Mention> mentions, Lookup lookup) {
    Map<Mention, List<Node>> nodes = new HashMap<>();
    Set<Mention> missing = new LinkedHashSet<>();
    for (Mention mention : mentions) {
      Verdict known = verdicts.get(mention);
      if (known != null && isFresh(known)) {
        nodes.put(mention, known.nodes());
      } else if (syntax.knownEffect(mention).isEmpty()) {
        missing.add(mention);
      }
    }
    Map<Mention, List<Definition>> found =
        missing.isEmpty() ? Map.of() : lookup.definitions(missing);
    for (Mention mention : missing) {
      List<Node> read = found.getOrDefault(mention, List.of()).stream().map(this::read).toList();
      remember(mention, read);
      nodes.put(mention, read);
    }
    return nodes;
  }

  private boolean isFresh(Verdict verdict) {
    return clock.getAsLong() - verdict.time() < MEMORY_NANOS;
  }

  private void remember(Mention mention, List<Node> nodes) {
    if (verdicts.size() >= MOST_REMEMBERED) {
      verdicts.clear();
    }
    verdicts.put(mention, new Verdict(nodes, clock.getAsLong()));
  }

  private Node read(Definition definition) {
    try {
      if (definition.body().isPresent()) {
        String body = definition.body().get();
        List<Token> tokens = syntax.tokens(body);
        return new Node(
            definition,
            BodyRules.effects(tokens, syntax),
            false,
            new Mentions(body, tokens, syntax, definition.scope()).all());
      }
    } catch (ToolException e) {
      // A body that the lexer cannot read with certainty counts as hidden.
    }
    return new Node(
        definition,
        definition.effect().isEmpty() ? List.of() : List.of(definition.effect()),
        true,
        Set.of());
  }

  /** What one statement has been found to reach so far. */
  private final class Walk {
    final Set<TableName> tables = new TreeSet<>();
    final Set<Definition> code = new LinkedHashSet<>();
    final Set<TableName> filtered = new TreeSet<>();
    final Set<Map.Entry<Mention, Boolean>> seen = new HashSet<>();
    final Set<Mention> all = new HashSet<>();
    final Set<String> unchecked = new TreeSet<>();
    boolean undoesSettings;
    boolean unread;

    /** Returns the steps that lie behind this one. */
    List<Step> visit(Step step, List<Node> nodes) {
      Mention mention = step.mention();
      if (mention.kind() == Mention.Kind.TABLE) {
        tables.add(new TableName(mention.schema(), mention.name()));
      }
      if (!seen.add(Map.entry(mention, step.vouched()))) {
        return List.of();
      }
      all.add(mention);
      syntax
          .knownEffect(mention)
          .ifPresent(
              effect ->
                  judge(
                      through(step, "function " + mention.name()),
                      effect,
                      step.vouched() || allowed.names(mention.schema(), mention.name())));
      List<Step> behind = new ArrayList<>();
      for (Node node : nodes) {
        TableName name = node.definition().name();
        boolean vouched = step.vouched() || allowed.covers(name.schema(), name.name());
        List<String> chain = through(step, link(node.definition(), nodes));
        node.effects().forEach(effect -> judge(chain, effect, vouched));
        unread |= node.unread();
        if (node.definition().filtered()) {
          filtered.add(name);
        }
        if (mention.kind() != Mention.Kind.TABLE || node.definition().kind().equals("function")) {
          code.add(node.definition());
          if (vouched && node.unread() && !node.definition().builtIn()) {
            unchecked.add(chain.get(chain.size() - 1));
          }
        }
        node.mentions().forEach(inner -> behind.add(new Step(inner, chain, vouched)));
      }
      return behind;
    }

    /** Only the server knows which overload the arguments' types choose. */
    private static String link(Definition definition, List<Node> nodes) {
      long overloads =
          nodes.stream()
              .map(Node::definition)
              .filter(
                  other ->
                      other.kind().equals("function") && other.name().equals(definition.name()))
              .count();
      return definition.kind()
          + " "
          + definition.name()
          + (overloads > 1 ? " (one of " + overloads + " overloads, which are all judged)" : "");
    }

    private static List<String> through(Step step, String link) {
      return Stream.concat(step.chain().stream(), Stream.of(link)).toList();
    }

    private void judge(List<String> chain, String effect, boolean vouched) {
      if (!vouched) {
        doubt(all);
        throw AllowedFunctions.refusal("the " + String.join(" → ", chain) + " " + effect);
      }
      unread = true;
      String link = chain.get(chain.size() - 1);
      if (HIDES_TABLES.matcher(effect).find()) {
        unchecked.add(link);
      }
      undoesSettings |= syntax.undoneSettings.test(link + " " + effect);
    }
  }
}
