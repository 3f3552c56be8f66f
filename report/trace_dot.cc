#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "report/log_lanes.h"
#include "report/page.h"
#include "report/story.h"
#include "report/trace_export.h"

namespace replicheck {
namespace report {
namespace {

// Left-aligned lines. Graphviz limits the length of one quoted string, so each line has its own.
std::string DotLabel(const std::vector<std::string>& paragraphs, int width) {
  std::vector<std::string> quoted;
  for (const std::string& paragraph : paragraphs) {
    for (const std::string& line : WrapText(paragraph, width)) {
      const std::string plain =
          absl::StrReplaceAll(line, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
      quoted.push_back("\"" + plain + "\\l\"");
    }
  }
  return quoted.empty() ? "\"\"" : absl::StrJoin(quoted, " +\n    ");
}

std::string DotStateLabel(const Snapshot& state) {
  constexpr int kStateWidth = 100;
  std::vector<std::string> lines;
  for (const Party& party : state) {
    std::vector<std::string> parts = PartySummary(party);
    for (const Fact& fact : party.facts) parts.push_back(FactText(fact, party));
    lines.push_back(party.name + ": " + absl::StrJoin(parts, "; "));
  }
  return DotLabel(lines, kStateWidth);
}

std::string DotGraph(const Trace& trace) {
  constexpr int kTextWidth = 70;
  std::string dot =
      absl::StrCat("digraph trace {\n  graph [fontname=Helvetica, labelloc=t, label=",
                   DotLabel({Headline(trace) + ": " + Extent(trace), Demand(trace)}, kTextWidth),
                   "];\n", "  node [shape=box, style=rounded, fontname=Courier, fontsize=10];\n",
                   "  edge [fontname=Helvetica, fontsize=11];\n");

  // A lasso's last step returns to an earlier state, so it needs no node of its own.
  const std::optional<int> loop = FirstRepeatingStep(trace);
  const int last = StepCount(trace) - (loop ? 1 : 0);
  for (int number = 0; number <= last; ++number) {
    absl::StrAppend(&dot, "  s", number, " [label=", DotStateLabel(StateAfter(trace, number)),
                    number == last && !loop ? ", peripheries=2" : "", "];\n");
  }
  for (int number = 1; number <= StepCount(trace); ++number) {
    const Step& step = trace.steps[number - 1];
    const std::string text =
        absl::StrCat(number, ". ", step.fault ? "FAULT: " : "", StepText(step));
    absl::StrAppend(&dot, "  s", number - 1, " -> s", loop && number > last ? *loop - 1 : number,
                    " [label=", DotLabel({text}, kTextWidth),
                    step.fault ? ", color=red3, fontcolor=red3" : "",
                    loop && number >= *loop ? ", penwidth=3" : "", "];\n");
  }

  std::vector<std::string> ending = Ending(trace);
  for (const std::string& caveat : trace.caveats) ending.push_back("Caveat: " + caveat);
  absl::StrAppend(&dot,
                  "  ending [shape=note, style=solid, fontname=Helvetica, fontsize=11, label=",
                  DotLabel(ending, kTextWidth), "];\n  s", last,
                  " -> ending [style=dotted, arrowhead=none];\n}\n");
  return dot;
}

}  // namespace
}  // namespace report

std::string TraceDot(const Trace& trace) { return report::DotGraph(trace); }

}  // namespace replicheck
