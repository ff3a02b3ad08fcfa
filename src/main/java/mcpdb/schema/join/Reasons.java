package mcpdb.schema.join;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.List;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.text.Texts;

/** The evidence for a link, in words. */
record Reasons(Weights weights) {
  String of(Link link) {
    List<String> parts = new ArrayList<>();
    if (link.origin() == Link.Origin.DECLARED) {
      parts.add(
          link.isEnforced()
              ? "declared key"
              : "declared key that is not enforced (" + matches(link) + ")");
    }
    link.uses().stream()
        .min(comparing(JoinUse::kind))
        .ifPresent(
            use ->
                parts.add(
                    switch (use.kind()) {
                      case NOTE -> "the team's note " + use.source();
                      case VIEW ->
                          "used by "
                              + (use.source().isEmpty() ? "a view" : "the view " + use.source());
                      case STATEMENT ->
                          "used in "
                              + Texts.count(
                                  link.uses().stream().mapToLong(JoinUse::times).sum(),
                                  "recorded call");
                    }));
    if (!link.isVouchedFor()) {
      String source =
          link.origin() == Link.Origin.USE
              ? ""
              : link.origin() == Link.Origin.TYPE ? "inferred from types" : "inferred from names";
      parts.add(
          (source
                  + " ("
                  + (!link.isPolymorphic()
                      ? matches(link)
                      : weights.kinds(link).isEmpty()
                          ? "polymorphic; its type value was not seen"
                          : "polymorphic; " + matches(link))
                  + ")")
              .strip());
    }
    return String.join(", ", parts).replace(", (", " (");
  }

  String matches(Link link) {
    return weights
        .sample(link)
        .filter(Sample::wasCompared)
        .map(
            sample ->
                sample.matched()
                    + " of "
                    + Texts.count(sample.values(), "sampled value")
                    + " found")
        .orElse(
            weights.sample(link).filter(sample -> sample.rows() == 0).isPresent()
                ? "no rows to check"
                : "values not checked");
  }
}
