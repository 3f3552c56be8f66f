// Breadth-first search of one state space, a level at a time on all threads.

#pragma once

#include <map>
#include <memory>
#include <vector>

#include "checker/search.h"
#include "checker/state_store.h"
#include "checker/task.h"

namespace replicheck {

// Runs `work(thread)` on this many threads, the caller's among them.
void RunOnThreads(int threads, const std::function<void(int)>& work);

class LevelSearch {
 public:
  struct Level {
    // For each property that was hit, the least key that hits it.
    std::map<int, Key> hits;
    StopReason stopped = StopReason::kNone;  // If so, only a part of the level was expanded.
    bool overflowed = false;
  };

  LevelSearch(const StateSpace& space, const SearchOptions& options, int fault_budget);
  ~LevelSearch();

  // Whether the newest level has states, which are yet to be expanded.
  bool has_frontier() const { return frontier_size_ > 0; }
  int frontier_level() const { return store_.levels() - 1; }
  int depth() const {
    return has_frontier() ? frontier_level() : std::max(frontier_level() - 1, 0);
  }
  const StateStore& store() const { return store_; }
  std::vector<std::uint64_t> fired() const;

  // Tests the newest level's states, and makes the next level of their new successors.
  Level ExpandFrontier(PropertyMask test);

  // A shortest path to a state of this level. Of several parents it takes the least key.
  absl::StatusOr<std::vector<Key>> PathTo(const Key& key, int level) const;

 private:
  struct Worker;

  void ExpandRange(Worker& worker, const StateStore::Range& range, PropertyMask test) const;
  std::optional<Key> ParentOf(const Key& key, int level) const;

  const StateSpace& space_;
  const SearchOptions& options_;
  int fault_budget_;
  StateStore store_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::uint64_t frontier_size_ = 0;
};

}  // namespace replicheck
