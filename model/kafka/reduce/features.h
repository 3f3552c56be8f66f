// A feature is a rule that is on, a kind of fault that is allowed, or a setting that a check lists.
// Features go by the names in their tables, so a new row is a new feature without anyone having to
// think of it. A check with a feature that no argument has considered runs with no reduction.

#pragma once

#include <set>
#include <string>

namespace replicheck::kafka {

using Features = std::set<std::string>;

// Add a feature here only once each reduction's argument covers it, or its `needs` rules it out.
const Features& ArguedFeatures();

}  // namespace replicheck::kafka
