#include "checker/state_store.h"

#include <algorithm>

#include "checker/key_hash.h"

namespace replicheck {
namespace {

constexpr int kBatchEntries = 128;  // A writer tries for the shard's lock at this many,
constexpr int kMostEntries = Shard::kMostEntries;  // and waits for it at this many.
constexpr int kHeldEntries = 8192;
constexpr std::uint32_t kRangeStates = 512;

// Few shards keep the writers' buffers in cache. There must be enough for the threads to miss
// each other, and for the three-byte indices to last as long as the memory does.
int ShardBitsFor(int key_bytes, std::uint64_t memory_limit, int threads) {
  const std::uint64_t most_states = memory_limit / (key_bytes + 5);
  int bits = 5;
  while (bits < 8 && ((1 << bits) < 8 * threads || (most_states >> bits) > 16'000'000)) ++bits;
  return bits;
}

}  // namespace

StateStore::Writer::Writer(StateStore& store)
    : store_(store),
      entries_(std::make_unique_for_overwrite<std::uint64_t[]>(store.parts_.size() * kMostEntries *
                                                               (store.key_words_ + 1))),
      counts_(store.parts_.size()) {}

template <int kWords>
void StateStore::Writer::AddWith(const std::uint64_t* keys, std::size_t count,
                                 const std::uint8_t* hints) {
  const int words = kWords != 0 ? kWords : store_.key_words_;
  // With many shards, smaller batches keep what a writer holds within its core's cache.
  const int batch = std::clamp(kHeldEntries >> store_.shard_bits_, 32, kBatchEntries);
  for (; count > 0; --count, keys += words) {
    const std::uint64_t hash = HashKey(keys, words);
    const int shard = store_.ShardOfHint(HintOf(hash));
    const int before = counts_[shard]++;
    std::uint64_t* entry = &entries_[(shard * kMostEntries + before) * (words + 1)];
    entry[0] = hash;
    entry[1] = keys[0] | *hints++;
    for (int i = 1; i < words; ++i) entry[i + 1] = keys[i];
    if (before + 1 >= batch) [[unlikely]] {
      if ((before + 1) % 16 == 0) FlushShard(shard, before + 1 == kMostEntries);
    }
  }
}

void StateStore::Writer::Add(const std::uint64_t* keys, std::size_t count,
                             const std::uint8_t* hints) {
  WithKeyWords(store_.key_words_, [&](auto words) { AddWith<words>(keys, count, hints); });
}

void StateStore::Writer::FlushShard(int shard, bool wait) {
  Part& part = store_.parts_[shard];
  std::unique_lock lock(part.mutex, std::try_to_lock);
  if (!lock && !wait) return;
  if (!lock) lock.lock();
  const std::uint32_t before = part.shard.size();
  if (!part.shard.Insert(&entries_[shard * kMostEntries * (store_.key_words_ + 1)], counts_[shard],
                         store_.level_starts_.back()[shard])) {
    store_.full_ = true;
  }
  store_.size_.fetch_add(part.shard.size() - before, std::memory_order_relaxed);
  counts_[shard] = 0;
}

void StateStore::Writer::Flush() {
  for (const bool wait : {false, true}) {
    for (int shard = 0; shard < store_.shards(); ++shard) {
      if (counts_[shard] > 0) FlushShard(shard, wait);
    }
  }
}

StateStore::StateStore(int key_bytes, std::uint64_t memory_limit, int threads)
    : key_words_((key_bytes + 7) / 8),
      shard_bits_(ShardBitsFor(key_bytes, memory_limit, threads)),
      pool_(memory_limit),
      level_starts_(1, std::vector<std::uint32_t>(1 << shard_bits_)) {
  for (int shard = 0; shard < 1 << shard_bits_; ++shard) parts_.emplace_back(pool_, key_bytes);
}

std::uint64_t StateStore::CloseLevel() {
  std::vector<std::uint32_t> ends;
  std::uint64_t states = 0;
  for (const Part& part : parts_) {
    states += part.shard.size() - level_starts_.back()[ends.size()];
    ends.push_back(part.shard.size());
  }
  level_starts_.push_back(std::move(ends));
  return states;
}

StateStore::Mark StateStore::End() const {
  Mark end;
  for (const Part& part : parts_) end.push_back(part.shard.size());
  return end;
}

std::vector<StateStore::Range> StateStore::RangesBetween(const Mark& from, const Mark& to) const {
  std::vector<Range> ranges;
  for (int shard = 0; shard < shards(); ++shard) {
    for (std::uint32_t at = from[shard]; at < to[shard]; at += kRangeStates) {
      ranges.push_back({shard, at, std::min(kRangeStates, to[shard] - at)});
    }
  }
  return ranges;
}

std::vector<StateStore::Range> StateStore::RangesOf(int level,
                                                    std::optional<int> only_shard) const {
  if (!only_shard) return RangesBetween(StartOf(level), StartOf(level + 1));
  Mark to = StartOf(level);
  to[*only_shard] = StartOf(level + 1)[*only_shard];
  return RangesBetween(StartOf(level), to);
}

void StateStore::ReadWithHints(const Range& range, std::vector<std::uint64_t>& records) const {
  records.resize(std::size_t{range.count} * key_words_);
  const std::lock_guard lock(parts_[range.shard].mutex);
  parts_[range.shard].shard.Read(range.from, range.count, records.data());
}

void StateStore::Read(const Range& range, std::vector<std::uint64_t>& keys) const {
  ReadWithHints(range, keys);
  for (std::size_t at = 0; at < keys.size(); at += key_words_) keys[at] &= ~kHintMask;
}

std::optional<StateStore::Place> StateStore::Find(const std::uint64_t* key) const {
  const int shard = ShardOfHint(HintOf(HashKey(key, key_words_)));
  const std::optional<std::uint32_t> index = parts_[shard].shard.Find(key);
  return index ? std::optional(Place{shard, *index}) : std::nullopt;
}

std::uint8_t StateStore::HintAt(Place place) const {
  Key record(key_words_);
  parts_[place.shard].shard.Read(place.index, 1, record.data());
  return record[0] & kHintMask;
}

}  // namespace replicheck
