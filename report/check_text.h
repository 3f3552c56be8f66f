// A check's result for the terminal.

#pragma once

#include <string>

#include "report/check_result.h"
#include "report/text_style.h"

namespace replicheck {

// The settings, the traces, what the search did and, last, the verdicts.
std::string CheckText(const CheckResult& result, const TextStyle& style = {});

}  // namespace replicheck
