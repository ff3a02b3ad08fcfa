package mcpdb.cli;

import mcpdb.domain.mask.Rule;

/** What one rule matches in one profile. {@code text} continues a sentence that names the rule. */
record RuleMatch(Rule rule, Health health, String text) {
  String label() {
    return rule.text() + " in " + rule.setting();
  }

  /** The better of the two, for a rule that need match in only one profile. */
  RuleMatch or(RuleMatch other) {
    return health.compareTo(other.health) >= 0 ? this : other;
  }
}
