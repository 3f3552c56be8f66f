#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "audit/wording.h"
#include "audit/writers.h"
#include "report/format/junit.h"

namespace replicheck::audit {
namespace {

// All but the name.
JunitCase JunitCaseOf(const Group& group) {
  using enum JunitCase::Outcome;
  if (group.judgement.standing == Standing::kSurvives) return {};
  return {.outcome = group.judgement.fails() ? kFailed : kError,
          .message = VerdictText(group),
          .details = absl::StrJoin(FindingLines(group), "\n")};
}

}  // namespace

std::string AuditJunit(const Report& report) {
  std::vector<std::string> output = {BoundsText(report),
                                     "These are outside the model. " + OutsideTheModel()};
  for (const std::string& warning : report.warnings) output.push_back("warning: " + warning);
  std::vector<JunitCase> cases(report.topics.size());
  for (const Group& group : report.groups) {
    const JunitCase shared = JunitCaseOf(group);
    for (const std::size_t member : group.members) {
      const AuditedTopic& topic = report.topics[member];
      cases[member] = shared;
      cases[member].name = TopicName(topic.stated);
      if (!topic.waiver) continue;
      cases[member].outcome = JunitCase::Outcome::kSkipped;
      cases[member].message = "waived: " + topic.waiver->reason;
    }
    if (group.judgement.standing != Standing::kSurvives) continue;
    // JUnit has no text for a test that passes, so its findings go into the suite's output.
    std::vector<std::string> lines = FindingLines(group);
    if (group.race)
      lines.push_back(absl::StrCat("warning: it ", RaceText(group, *group.race), "."));
    const std::size_t others = group.members.size() - 1;
    output.push_back(absl::StrCat(cases[group.members.front()].name,
                                  others == 0 ? "" : absl::StrCat(" and ", others, " more"), ": ",
                                  absl::StrJoin(lines, " ")));
  }
  return JunitXml("replicheck audit", cases, absl::StrJoin(output, "\n"));
}

}  // namespace replicheck::audit
