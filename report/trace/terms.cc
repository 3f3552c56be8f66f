#include "report/trace/terms.h"

#include <set>

#include "report/trace/story.h"

namespace replicheck::report {
namespace {

// The badges, the names of the facts, and "HW" if a log has one.
std::set<std::string> WordsShown(const Trace& trace) {
  std::set<std::string> words;
  for (int number = 0; number <= StepCount(trace); ++number) {
    for (const Party& party : StateAfter(trace, number)) {
      words.insert(party.badges.begin(), party.badges.end());
      for (const Fact& fact : party.facts) words.insert(fact.name);
      if (party.log && party.log->hw) words.insert("HW");
    }
  }
  return words;
}

}  // namespace

std::vector<Term> TermsOf(const Trace& trace) {
  const std::set<std::string> shown = WordsShown(trace);
  std::vector<Term> terms;
  const auto add_if = [&](bool used, const char* word, const char* meaning) {
    if (used) terms.push_back({word, meaning});
  };
  add_if(HasLogs(trace), "LEO", "log end offset, the next offset to be written");
  add_if(shown.contains("HW"), "HW",
         "high watermark; records below it are committed and can be read");
  // A model without an ISR may mean something else by the other words.
  if (!shown.contains("ISR")) return terms;
  add_if(true, "ISR", "in-sync replicas, which the HW waits for and a leader is elected from");
  add_if(shown.contains("elr"), "ELR", "eligible leader replicas, outside the ISR but fit to lead");
  add_if(shown.contains("epoch"), "epoch", "a number that rises with each new leader");
  add_if(shown.contains("fenced"), "fenced", "running, but the controller takes it for dead");
  add_if(shown.contains("unregistered"), "unregistered",
         "restarted, and the controller does not know yet");
  add_if(shown.contains("stale leader"), "stale leader", "replaced, and has not yet heard of it");
  return terms;
}

}  // namespace replicheck::report
