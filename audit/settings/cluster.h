// What a cluster's nodes amount to, for a topic that overrides nothing.

#pragma once

#include <map>
#include <vector>

#include "audit/settings/findings.h"

namespace replicheck::settings {

// `sources` are the nodes and the cluster-wide settings of one cluster.
std::map<TopicSetting, Claim> MergeCluster(const std::vector<const Source*>& sources,
                                           Findings& findings);

}  // namespace replicheck::settings
