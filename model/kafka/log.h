// A replica's log and its leader epoch cache.

#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "model/kafka/small_set.h"

namespace replicheck::kafka {

using Epoch = std::uint8_t;
// Offsets count from 0 here, with all that precede --first-offset as one. See Config::RealOffset.
using Offset = std::uint8_t;
// Each append by a leader makes a new record, numbered from 1. A message that is sent twice
// therefore makes two.
using RecordId = std::uint8_t;
using RecordSet = SmallSet<std::uint16_t>;

inline constexpr int kMaxRecords = 15;

// Sixteen numbers below 16.
struct Nibbles {
  std::uint8_t operator[](int index) const { return bits >> (4 * index) & 15; }
  void Set(int index, std::uint64_t value) {
    bits = (bits & ~(std::uint64_t{15} << (4 * index))) | value << (4 * index);
  }
  Nibbles First(int count) const { return {bits & ((std::uint64_t{1} << (4 * count)) - 1)}; }
  bool operator==(const Nibbles&) const = default;

  std::uint64_t bits = 0;
};

struct Log {
  Offset leo() const { return (std::bit_width(ids.bits) + 3) / 4; }
  RecordId operator[](int offset) const { return ids[offset]; }
  void Append(RecordId record) { ids.Set(leo(), record); }
  Log Below(int offset) const { return {ids.First(offset)}; }
  // For a log of at most `most` records. It is faster where lengths vary.
  RecordSet records(int most) const {
    RecordSet all;
    for (int offset = 0; offset < most; ++offset) all.insert(ids[offset]);
    return all;
  }
  RecordSet records() const {
    RecordSet all;
    for (std::uint64_t rest = ids.bits; rest != 0; rest >>= 4) all.insert(rest & 15);
    return all;
  }
  bool operator==(const Log&) const = default;

  Nibbles ids;
};

struct EpochEnd {
  Epoch epoch;
  Offset offset;
};

// LeaderEpochFileCache: the offset at which each leader epoch began.
struct EpochCache {
  bool empty() const { return Length() == 0; }
  Epoch Latest() const { return starts[Length() - 1] - 1; }

  // `evicting` and `answers_older` are the behaviour since KAFKA-7415.
  void Assign(Epoch epoch, Offset start, bool evicting);
  std::optional<EpochEnd> EndOf(Epoch epoch, Offset leo, bool answers_older) const;
  void DropFrom(int offset);

  // One past the last entry's offset.
  int Length() const {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(starts);
    return halves[1] != 0 ? 8 + (std::bit_width(halves[1]) + 7) / 8
                          : (std::bit_width(halves[0]) + 7) / 8;
  }
  bool operator==(const EpochCache&) const = default;

  // For each offset, one more than the epoch that begins there, or 0.
  std::array<std::uint8_t, kMaxRecords + 1> starts{};
};

}  // namespace replicheck::kafka
