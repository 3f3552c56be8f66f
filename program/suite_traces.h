// A suite's folder of traces.

#pragma once

#include <string>

#include "program/suite_file.h"

namespace replicheck {

// Gives each property of each check a file name that is safe everywhere and unique even without
// case. It does not depend on verdicts, or on the order of the checks.
void NameTraces(Suite& suite);

struct TraceFolder {
  std::string path;
  bool pages_only = false;
  std::string program;
};

// Also removes the files of an earlier run for a property that has turned out to have no trace.
absl::Status WriteTraces(const SuiteResult& suite, const GatedCheck& check,
                         const TraceFolder& folder);

}  // namespace replicheck
