#include "checker/level_search.h"

#include <algorithm>
#include <bit>
#include <thread>

#include "checker/key_hash.h"

namespace replicheck {
namespace {

// Below this many states for each, a thread costs more than it saves.
constexpr std::uint64_t kStatesPerThread = 256;

void KeepLeast(std::map<int, Key>& hits, int property, const Key& key) {
  const auto [kept, added] = hits.try_emplace(property, key);
  if (!added && key < kept->second) kept->second = key;
}

}  // namespace

void RunOnThreads(int threads, const std::function<void(int)>& work) {
  std::vector<std::jthread> others;
  for (int thread = 1; thread < threads; ++thread) others.emplace_back(work, thread);
  work(0);
}

struct LevelSearch::Worker {
  Worker(const StateSpace& space, StateStore& store)
      : expander(space.NewExpander()), writer(store) {}

  std::unique_ptr<Expander> expander;
  StateStore::Writer writer;
  std::vector<std::uint64_t> keys;
  std::map<int, Key> hits;
};

LevelSearch::LevelSearch(const StateSpace& space, const SearchOptions& options, int fault_budget)
    : space_(space),
      options_(options),
      fault_budget_(fault_budget),
      store_(space.key_bytes(), options.memory_bytes, options.threads) {
  workers_.push_back(std::make_unique<Worker>(space, store_));
  for (const Key& key : space.FirstKeys()) workers_[0]->writer.Add(key.data(), 1, 0);
  workers_[0]->writer.Flush();
  frontier_size_ = store_.CloseLevel();
}

LevelSearch::~LevelSearch() = default;

std::vector<std::uint64_t> LevelSearch::fired() const {
  std::vector<std::uint64_t> total(workers_[0]->expander->last().fired.size());
  for (const auto& worker : workers_) {
    std::ranges::transform(total, worker->expander->last().fired, total.begin(), std::plus{});
  }
  return total;
}

void LevelSearch::ExpandRange(Worker& worker, const StateStore::Range& range,
                              PropertyMask test) const {
  const int words = store_.key_words();
  store_.Read(range, worker.keys);
  for (std::uint32_t from = 0; from < range.count; from += kBatchStates) {
    const std::uint64_t* batch = &worker.keys[from * words];
    const int count = std::min<int>(kBatchStates, range.count - from);
    const Expansion& expansion = worker.expander->Expand(batch, count, test, false);
    for (int i = 0; i < count; ++i) {
      worker.writer.Add(expansion.keys.data() + expansion.starts[i] * words,
                        expansion.starts[i + 1] - expansion.starts[i],
                        HintOf(HashKey(batch + i * words, words)));
    }
    for (PropertyMask rest = test; rest != 0; rest &= rest - 1) {
      const int property = std::countr_zero(rest);
      for (std::uint64_t hits = expansion.hits[property]; hits != 0; hits &= hits - 1) {
        const std::uint64_t* key = batch + std::countr_zero(hits) * words;
        KeepLeast(worker.hits, property, Key(key, key + words));
      }
    }
  }
}

LevelSearch::Level LevelSearch::ExpandFrontier(PropertyMask test) {
  const int level = frontier_level();
  const std::vector<StateStore::Range> ranges = store_.RangesOf(level);
  const std::size_t threads =
      std::min<std::uint64_t>(options_.threads, frontier_size_ / kStatesPerThread + 1);
  while (workers_.size() < threads) workers_.push_back(std::make_unique<Worker>(space_, store_));

  std::atomic<std::size_t> next_range = 0;
  std::atomic<StopReason> stopped = StopReason::kNone;
  RunOnThreads(static_cast<int>(threads), [&](int thread) {
    Worker& worker = *workers_[thread];
    while (stopped == StopReason::kNone && !store_.full()) {
      const std::size_t index = next_range++;
      if (index >= ranges.size()) break;
      ExpandRange(worker, ranges[index], test);
      if (thread != 0) continue;
      stopped = options_.ReasonToStop();
      if (options_.on_progress) {
        options_.on_progress({fault_budget_, store_.size(), level, store_.used_bytes()});
      }
    }
    worker.writer.Flush();
  });

  Level result{.stopped = store_.full() ? StopReason::kMemory : stopped.load()};
  for (const auto& worker : workers_) {
    for (const auto& [property, key] : worker->hits) KeepLeast(result.hits, property, key);
    worker->hits.clear();
    result.overflowed |= worker->expander->last().overflowed;
  }
  if (result.stopped == StopReason::kNone) frontier_size_ = store_.CloseLevel();
  return result;
}

std::optional<Key> LevelSearch::ParentOf(const Key& key, int level) const {
  const std::optional<StateStore::Place> place = store_.Find(key.data());
  if (!place) return std::nullopt;
  const std::uint8_t hint = store_.HintAt(*place);
  const int words = store_.key_words();
  const std::unique_ptr<Expander> expander = space_.NewExpander();
  std::optional<Key> least;
  std::vector<std::uint64_t> keys;
  for (const StateStore::Range& range : store_.RangesOf(level - 1, store_.ShardOfHint(hint))) {
    store_.Read(range, keys);
    for (const std::uint64_t* at = keys.data(); at != keys.data() + keys.size(); at += words) {
      if (HintOf(HashKey(at, words)) != hint) continue;
      const Key candidate(at, at + words);
      if (least && *least < candidate) continue;
      const Expansion& expansion = expander->Expand(at, 1, 0, false);
      for (std::uint32_t i = 0; i < expansion.starts[1]; ++i) {
        if (std::equal(key.begin(), key.end(), &expansion.keys[i * words])) least = candidate;
      }
    }
  }
  return least;
}

absl::StatusOr<std::vector<Key>> LevelSearch::PathTo(const Key& key, int level) const {
  std::vector<Key> path = {key};
  for (; level > 0; --level) {
    std::optional<Key> parent = ParentOf(path.back(), level);
    if (!parent) return absl::InternalError("a stored state has no parent");
    path.push_back(*std::move(parent));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace replicheck
