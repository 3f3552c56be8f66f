// The types of the language, and their values.

#pragma once

#include <cstdint>
#include <string>

#include "model/kafka/protocol/config.h"
#include "model/kafka/protocol/state.h"

namespace replicheck::expression {

enum class Type : std::uint8_t {
  kBoolean,
  kInteger,
  kBroker,
  kRecord,
  kNone,  // Of the word `none`.
  kBrokers,
  kRecords,
  kOffsets,
  kMessages,
  kEmptySet,  // Of `{}`, which goes with every set.
};

// A value of any type: 0 or 1 for a condition, an integer, an id, or a set, in which the id N has
// bit N - 1.
using Value = std::int64_t;
using Ids = SmallSet<int, std::uint16_t>;

// What a value of any type is when there is no such thing, like the leader during an election.
inline constexpr Value kNoValue = INT64_MIN;

inline bool IsSet(Type type) { return type >= Type::kBrokers; }
inline Ids IdsOf(Value set) { return {static_cast<std::uint16_t>(set)}; }

inline Type MemberType(Type set) {
  if (set == Type::kBrokers) return Type::kBroker;
  return set == Type::kRecords ? Type::kRecord : Type::kInteger;
}

inline Value MemberWithId(const kafka::Config& config, Type set, int id) {
  return set == Type::kOffsets ? config.RealOffset(id - 1) : id;
}

std::string TypeName(Type type);  // "a set of brokers"

// "broker 2", "m1 (offset 12)", "{broker 1, broker 3}".
std::string ValueText(const kafka::Config& config, const kafka::State& state, Type type,
                      Value value);

}  // namespace replicheck::expression
