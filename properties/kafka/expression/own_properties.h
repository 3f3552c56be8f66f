// --invariant and --find.

#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "properties/kafka/property_spec.h"
#include "text/options.h"

namespace replicheck::expression {

inline constexpr std::size_t kMaxNameBytes = 200;
inline constexpr std::size_t kMaxExpressions = 40;  // Leaves the built-ins room in kMaxProperties.

std::vector<OptionSpec> ExpressionOptions();

// The user's invariants, then the user's goals. None may have the name of one of `built_in`.
absl::StatusOr<std::vector<kafka::PropertySpec>> OwnProperties(
    const Options& options, const std::vector<PropertyInfo>& built_in);

}  // namespace replicheck::expression
