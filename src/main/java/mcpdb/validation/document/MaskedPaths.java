package mcpdb.validation.document;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.text.Glob;

/**
 * Where one value is masked. Arrays add nothing to a path.
 *
 * @param globs what remains of each rule below this value: {@code .email} for a document, and the
 *     empty text for that field
 */
public record MaskedPaths(Set<String> globs) {
  public static final MaskedPaths NONE = new MaskedPaths(Set.of());
  private static final MaskedPaths WHOLE = new MaskedPaths(Set.of("*"));

  /** Of a document, from the globs of its dotted paths. */
  public static MaskedPaths of(Stream<String> paths) {
    return new MaskedPaths(paths.map(path -> "." + path).collect(Collectors.toSet()));
  }

  /** Whether nothing in the value can be masked. */
  public boolean isEmpty() {
    return globs.isEmpty();
  }

  public boolean isMasked() {
    return globs.stream().anyMatch(glob -> new Glob(glob).matches(""));
  }

  /**
   * Whether it is masked or a rule names a field of it. Under {@code *.ssn}, any value may have
   * one.
   */
  public boolean isNamed() {
    return isMasked() || globs.stream().anyMatch(glob -> glob.startsWith("."));
  }

  /** A number in the path may be a position in an array or a key. */
  public MaskedPaths at(String path) {
    MaskedPaths reached = this;
    for (String part : path.split("\\.", -1)) {
      if (reached.isMasked()) {
        return WHOLE;
      }
      Set<String> rest = reached.globs;
      for (int letter : ("." + part).codePoints().toArray()) {
        rest = rest.stream().flatMap(glob -> after(glob, letter)).collect(Collectors.toSet());
      }
      reached = new MaskedPaths(rest).and(part.matches("\\d+|\\$(\\[.*])?") ? reached : NONE);
    }
    return reached;
  }

  private static Stream<String> after(String glob, int letter) {
    if (glob.isEmpty()) {
      return Stream.empty();
    }
    String first = Character.toString(glob.codePointAt(0));
    String rest = glob.substring(first.length());
    if (first.equals("*")) {
      return Stream.concat(Stream.of(glob), after(rest, letter));
    }
    return first.equals("?") || first.equalsIgnoreCase(Character.toString(letter))
        ? Stream.of(rest)
        : Stream.empty();
  }

  /** Of a document that has this value at the path. */
  public MaskedPaths under(String path) {
    return of(isMasked() ? Stream.of(path) : globs.stream().map(glob -> path + glob));
  }

  /** Once the field has been removed or replaced. */
  public MaskedPaths without(String path) {
    Glob below = new Glob("." + path + ".*");
    return new MaskedPaths(
        globs.stream().filter(glob -> !below.matches(glob + ".")).collect(Collectors.toSet()));
  }

  public MaskedPaths and(MaskedPaths other) {
    return new MaskedPaths(
        Stream.concat(globs.stream(), other.globs.stream()).collect(Collectors.toSet()));
  }
}
