#include "program/suite_traces.h"

#include <boost/crc.hpp>
#include <filesystem>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "report/trace_file.h"
#include "report/trace_markdown.h"
#include "text/files.h"
#include "text/status.h"

namespace replicheck {
namespace {

constexpr std::size_t kLongestSlug = 120;

// "Kafka 4.1 (safe)" becomes "kafka-4.1-safe".
std::string Slug(const std::string& text) {
  std::string slug;
  for (const char c : text) {
    if (absl::ascii_isalnum(c)) {
      slug += absl::ascii_tolower(c);
    } else if (!slug.empty() && absl::ascii_isalnum(slug.back())) {
      slug += c == '.' && absl::ascii_isdigit(slug.back()) ? '.' : '-';
    }
  }
  if (!slug.empty() && !absl::ascii_isalnum(slug.back())) slug.pop_back();
  return slug.empty() ? "unnamed" : slug;
}

std::string WithDigest(const std::string& slug, const std::string& identity) {
  boost::crc_32_type crc;
  crc.process_bytes(identity.data(), identity.size());
  return absl::StrCat(slug.substr(0, kLongestSlug), "_",
                      absl::Hex(crc.checksum(), absl::kZeroPad8));
}

}  // namespace

void NameTraces(Suite& suite) {
  std::vector<GatedCheck>& checks = suite.result.checks;
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < checks.size(); ++i) {
    for (const Plan::Question& question : suite.planned[i].plan.questions) {
      ++uses[checks[i].trace_names.emplace_back(Slug(checks[i].name) + "--" + Slug(question.name))];
    }
  }
  std::set<std::string> taken;
  for (std::size_t i = 0; i < checks.size(); ++i) {
    for (std::size_t j = 0; j < checks[i].trace_names.size(); ++j) {
      std::string& name = checks[i].trace_names[j];
      if (uses[name] > 1 || name.size() > kLongestSlug) {
        name = WithDigest(name, checks[i].name + "\n" + suite.planned[i].plan.questions[j].name);
      }
      while (!taken.insert(name).second) name += "_";
    }
  }
}

absl::Status WriteTraces(const SuiteResult& suite, const GatedCheck& check,
                         const TraceFolder& folder) {
  for (std::size_t i = 0; i < check.trace_names.size(); ++i) {
    const PropertyResult& property = check.result.properties[i];
    const std::string stem = folder.path + "/" + check.trace_names[i];
    if (property.trace) {
      TraceOrigin origin{folder.program, check.name, suite.entries[check.entry].description};
      if (!folder.pages_only) {
        origin.saved_as = check.trace_names[i] + ".json";
        RETURN_IF_ERROR(WriteWhole(stem + ".json", TraceFileText(*property.trace)));
      }
      RETURN_IF_ERROR(WriteWhole(stem + ".md", TraceMarkdown(*property.trace, origin)));
    } else if (property.verdict != Verdict::kIncomplete) {
      std::error_code absent;
      for (const char* extension : {".json", ".md"})
        std::filesystem::remove(stem + extension, absent);
    }
  }
  return absl::OkStatus();
}

}  // namespace replicheck
