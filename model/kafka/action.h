// The steps of the Kafka model.

#pragma once

#include <array>
#include <cstdint>

#include "model/kafka/state.h"

namespace replicheck::kafka {

// What `other` and `number` hold is given for each kind that uses them.
enum class Kind : std::uint8_t {
  kWrite,          // number: the message
  kResend,         // number: the message
  kFetch,          // other: the leader; number: the records copied
  kLateFetch,      // other: the leader
  kTruncate,       // other: the leader
  kLateAnswer,     // other: the leader
  kMetadata,       // number: the newer versions that it has still not seen
  kShrinkIsr,      // `dropped` leave the ISR
  kIsrRequest,     // other: the broker to be added
  kIsrAnswer,      //
  kKill,           //
  kPowerLoss,      // number: the LEO that survives
  kDiskWipe,       //
  kCleanShutdown,  // other: the winner of the election, if there is one
  kFence,          // other: the same
  kIsolate,        // other: the same
  kRestart,        // other: the same; number: the HW that it loads
  kRejoin,         // other: the same
  kMoveLeader,     // `broker` is the new leader
  kRead,           //
  kListOffsets,    //
  kProcess,        // number: the message
  kSeek,           // number: the consumer's new position
};

inline constexpr std::array kKindNames = {
    "write",       "resend",         "fetch",        "late-fetch", "truncate", "late-answer",
    "metadata",    "shrink-isr",     "isr-request",  "isr-answer", "kill",     "power-loss",
    "disk-wipe",   "clean-shutdown", "fence",        "isolate",    "restart",  "rejoin",
    "move-leader", "read",           "list-offsets", "process",    "seek"};

enum class Outcome : std::uint8_t {
  kPlain,
  kRequestLost,
  kAnswerLost,
  kDiverged,    // A fetch is answered with the point at which the logs part.
  kOutOfRange,  // A fetch is answered with OFFSET_OUT_OF_RANGE.
  kRefused,
  kNeeded,  // A resend of a message that would otherwise never arrive, or a shrink of a stuck
            // follower.
  kAnswerDelayed,
};

inline constexpr std::array kOutcomeNames = {"plain",    "request-lost",  "answer-lost",
                                             "diverged", "out-of-range",  "refused",
                                             "needed",   "answer-delayed"};

struct Action {
  bool operator==(const Action&) const = default;

  Kind kind = Kind::kWrite;
  BrokerId broker = kNobody;  // Who acts, or whom the step is about.
  BrokerId other = kNobody;
  std::uint8_t number = 0;
  Outcome outcome = Outcome::kPlain;
  BrokerSet dropped;
};

}  // namespace replicheck::kafka
