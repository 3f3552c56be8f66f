#include "report/junit.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "report/markup.h"

namespace replicheck {
namespace report {
namespace {

using JunitOutcome = JunitCase::Outcome;

std::string JunitLines(const std::string& text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  for (std::string& line : lines) line = EscapeMarkup(line);
  return absl::StrJoin(lines, "\n");
}

std::string JunitProblem(const JunitCase& test) {
  const std::string message = EscapeMarkup(test.message);
  if (test.outcome == JunitOutcome::kSkipped) {
    return absl::StrFormat("<skipped message=\"%s\"/>", message);
  }
  return absl::StrFormat("<%1$s type=\"%1$s\" message=\"%2$s\">%3$s</%1$s>",
                         test.outcome == JunitOutcome::kFailed ? "failure" : "error", message,
                         JunitLines(test.details));
}

}  // namespace
}  // namespace report

std::string JunitXml(const std::string& suite_name, const std::vector<JunitCase>& cases,
                     const std::string& output) {
  using Outcome = JunitCase::Outcome;
  const std::string name = report::EscapeMarkup(suite_name);
  std::string body;
  double seconds = 0;
  for (const JunitCase& test : cases) {
    seconds += test.seconds;
    absl::StrAppendFormat(&body, R"(    <testcase name="%s" classname="%s" time="%.3f")",
                          report::EscapeMarkup(test.name), name, test.seconds);
    body += test.outcome == Outcome::kPassed
                ? "/>\n"
                : ">\n      " + report::JunitProblem(test) + "\n    </testcase>\n";
  }
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(cases, outcome, &JunitCase::outcome);
  };
  return absl::StrFormat(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="%s" package="replicheck" id="0" tests="%d" failures="%d" errors="%d" skipped="%d"
             time="%.3f" timestamp="%s" hostname="localhost">
    <properties/>
%s    <system-out>%s</system-out>
    <system-err/>
  </testsuite>
</testsuites>
)",
      name, cases.size(), count(Outcome::kFailed), count(Outcome::kError), count(Outcome::kSkipped),
      seconds, absl::FormatTime("%Y-%m-%dT%H:%M:%S", absl::Now(), absl::UTCTimeZone()), body,
      report::JunitLines(output));
}

}  // namespace replicheck
