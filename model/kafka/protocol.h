// The protocol, a file for each party. The Add…Steps functions offer every step that a party can
// take in a state; the others are the parts of a step that one party's rules lend to another's.

#pragma once

#include <optional>

#include "checker/model.h"
#include "model/kafka/action.h"
#include "model/kafka/config.h"
#include "model/kafka/state.h"

namespace replicheck::kafka {

using KafkaSteps = Steps<State, Action>;

// Whether leadership can still go away from a broker and come back, which takes two faults.
inline bool LeadershipMayReturn(const Config& config, const State& state) {
  return state.faults + 2 <= config.max_faults;
}

// Whether the `epoch_order` reduction has already let this broker take all its steps of the epoch
// that it is in.
inline bool EpochIsOver(const Config& config, const State& state, const Broker& broker) {
  return config.reductions.epoch_order && broker.epoch != state.controller.epoch;
}

// replica.cc: what leaders and followers alike do with their logs.
void AppendRecord(const Config& config, const State& state, Broker& broker, RecordId record);
void TruncateTo(const Config& config, Broker& broker, Offset offset);
void SetHw(Broker& broker, Offset hw);
std::optional<EpochEnd> EndOfEpoch(const Config& config, const Broker& broker, Epoch epoch);
void ClearLate(Broker& broker);
// Keeps what is on disk, the HW and any late message.
void ForgetRole(Broker& broker, Role role);

// metadata.cc: how the controller's decisions reach the brokers.
struct PartitionVersion {
  Epoch epoch;
  BrokerId leader;
  BrokerSet isr;
};
PartitionVersion VersionAt(const State& state, int age);
// Records that the controller has replaced `old`.
void Publish(const Config& config, State& state, const Controller& old);
// Whether the leader's metadata shows this broker's current process as unfenced.
bool KnownAlive(const State& state, const Broker& leader, BrokerId broker);
void AddMetadataSteps(const Config& config, const State& state, KafkaSteps& steps);

// controller.cc
void ChangeIsr(const Config& config, State& state, BrokerSet isr);
// These finish the last step, and repeat it for each broker that can win an election in it.
void Fence(const Config& config, BrokerId id, KafkaSteps& steps);
void Register(const Config& config, BrokerId id, KafkaSteps& steps);
void AddControllerSteps(const Config& config, const State& state, KafkaSteps& steps);

// leader.cc
struct FetchRequest {
  BrokerId follower;
  Offset offset;
  std::optional<Epoch> last_epoch;
  bool from_replaced_process = false;
};
struct FetchAnswer {
  Outcome outcome;
  Offset hw;
  EpochEnd divergence;
};
bool Serves(const Config& config, const Broker& leader, Epoch follower_epoch);
FetchAnswer HandleFetch(const Config& config, State& state, BrokerId id,
                        const FetchRequest& request);
void MakeLeader(const Config& config, State& state, BrokerId id, int age);
void TryToRaiseHw(const Config& config, State& state, BrokerId id);
void AnswerWaitingWrites(const Config& config, State& state, Broker& leader);
void AddLeaderSteps(const Config& config, const State& state, KafkaSteps& steps);

// follower.cc
void MakeFollower(const Config& config, State& state, BrokerId id, PartitionVersion version);
// Notes the request or answer that is on its way as a follower stops or changes role.
void LeaveLateMessage(const Config& config, State& state, BrokerId id, bool stops);
// Whether it asks the leader where to cut, again and again, and the answer changes nothing.
bool TruncatesForEver(const Config& config, const State& state, BrokerId id);
void AddFollowerSteps(const Config& config, const State& state, KafkaSteps& steps);

// producer.cc
bool AcceptsWrites(const Config& config, const Broker& leader);
void AddProducerSteps(const Config& config, const State& state, KafkaSteps& steps);

// consumer.cc
bool ReportsLatestOffset(const Config& config, const Broker& leader);
void AddConsumerSteps(const Config& config, const State& state, KafkaSteps& steps);

// faults.cc
inline int FaultsLeft(const Config& config, const State& state, Fault kind) {
  return std::min(config.max_faults - state.faults,
                  config.limit(kind) - state.faults_by_kind[static_cast<int>(kind)]);
}
void CountFaults(const Config& config, State& state, Fault kind, int count = 1);
void StopProcess(const Config& config, State& state, BrokerId id);
void AddFaultSteps(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
