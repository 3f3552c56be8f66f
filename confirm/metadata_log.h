// What the controller has decided, read from its metadata log.

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace replicheck::confirm {

inline constexpr int kNoLeader = -1;

struct PartitionRecord {
  std::vector<int> replicas;  // In order of preference.
  int leader = kNoLeader;
  int leader_epoch = 0;
  int partition_epoch = 0;
  std::vector<int> isr;  // Sorted, like `elr`.
  std::vector<int> elr;
  std::vector<int> last_known_leader;  // At most one.
};

struct MetadataLog {
  std::int64_t end_offset = 0;
  PartitionRecord partition;
  std::map<int, std::vector<int>> isr_by_partition_epoch;
  std::set<int> unfenced;
};

// `segment` is a whole log that holds at most one partition.
MetadataLog ParseMetadataLog(std::string_view segment);

}  // namespace replicheck::confirm
