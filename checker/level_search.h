// Breadth-first search of one state space, a level at a time on all threads and ranks.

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
    bool closed = false;  // If not, it was stopped or paused with only a part of it expanded.
    StopReason stopped = StopReason::kNone;
    bool overflowed = false;
  };

  // The last point in the frontier up to which no successor has been dropped.
  struct Cursor {
    StateStore::Mark expanded_to;
    std::vector<std::uint64_t> fired;  // Up to there, from the first level on.
    std::map<int, Key> hits;           // In the frontier.
  };

  LevelSearch(const StateSpace& space, const SearchOptions& options, int fault_budget);
  // Goes on with the states and the cursor of an earlier search.
  LevelSearch(const StateSpace& space, const SearchOptions& options, int fault_budget,
              std::unique_ptr<StateStore> store, Cursor cursor);
  ~LevelSearch();

  // Whether the newest level has states, which are yet to be expanded.
  bool has_frontier() const { return frontier_size_ > 0; }
  int frontier_level() const { return store_.levels() - 1; }
  int depth() const {
    return has_frontier() ? frontier_level() : std::max(frontier_level() - 1, 0);
  }
  int key_bytes() const { return space_.key_bytes(); }

  // These are about this rank alone.
  const StateStore& store() const { return store_; }
  const Cursor& cursor() const { return cursor_; }
  std::vector<std::uint64_t> fired() const;
  std::uint64_t bytes_sent() const { return bytes_sent_; }

  // Tests the newest level's states, and makes the next level of their new successors. After a
  // pause, the next call goes on with the same level. Several ranks cannot pause.
  using Pause = std::optional<std::chrono::steady_clock::time_point>;
  Level ExpandFrontier(PropertyMask test, Pause pause = std::nullopt);

  // A shortest path to a state of this level. Of several parents it takes the least key.
  absl::StatusOr<std::vector<Key>> PathTo(const Key& key, int level) const;

 private:
  struct Worker;
  struct Sweep;

  void AddWorkers(std::size_t count);
  void CloseLevel();
  template <class Sink>
  void ExpandRange(Worker& worker, const StateStore::Range& range, PropertyMask test,
                   Sink& sink) const;
  void ExpandRanges(Sweep& sweep);
  void ExpandInRounds(Sweep& sweep);
  void ExchangeOutboxes();
  std::optional<Key> ParentOf(const Key& key, int level) const;

  const StateSpace& space_;
  const SearchOptions& options_;
  int fault_budget_;
  std::unique_ptr<StateStore> owned_store_;
  StateStore& store_;
  Cursor cursor_;
  std::vector<std::uint64_t> fired_earlier_;  // By the search that this one goes on from.
  std::vector<std::unique_ptr<Worker>> workers_;
  std::uint64_t frontier_size_ = 0;  // On all ranks.
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace replicheck
