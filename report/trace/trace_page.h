// The parts of a trace's text that a check's report also uses.

#pragma once

#include <string>
#include <vector>

#include "checker/trace.h"
#include "report/format/page.h"

namespace replicheck::report {

// "--acks all", "--kills 1".
Line SettingPhrases(const std::vector<Setting>& settings);

void PutHeadline(const Trace& trace, Page& page);
void PutSteps(const Trace& trace, Page& page);
void PutEnding(const Trace& trace, Page& page);
void PutStepInDetail(const Trace& trace, int number, Page& page);

}  // namespace replicheck::report
