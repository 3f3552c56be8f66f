#pragma once

#include <string>

#include "conform/conformance.h"
#include "report/format/text_style.h"

namespace replicheck::conform {

std::string ConformanceText(const Conformance& conformance, const TextStyle& style = {});
std::string ConformanceJson(const Conformance& conformance);

}  // namespace replicheck::conform
