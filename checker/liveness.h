// Finds fair runs in which a property fails again and again.

#pragma once

#include <map>

#include "checker/level_search.h"

namespace replicheck {

struct Lassos {
  std::map<int, Path> paths;  // For each property that is violated. Each has the shortest stem.
  StopReason stopped = StopReason::kNone;
};

// `search` must have explored all of `space`.
absl::StatusOr<Lassos> FindLassos(const StateSpace& space, const LevelSearch& search,
                                  PropertyMask properties, const SearchOptions& options);

}  // namespace replicheck
