#include "confirm/staged_fetches.h"

#include "absl/time/clock.h"
#include "text/status.h"

namespace replicheck::confirm {

bool IgnoresRecords(const ScriptStep& fetch) {
  const kafka::Action& action = fetch.action;
  const kafka::Broker& follower = fetch.before.broker(action.broker);
  return action.outcome == kafka::Outcome::kPlain && action.number == 0 &&
         fetch.after.broker(action.broker).hw == follower.hw &&
         fetch.before.broker(action.other).log.leo() > follower.log.leo();
}

Mailbox& StagedFetches::Between(int follower, int leader) {
  return cluster_.broker(leader).replication_link->FetchFrom(follower);
}

absl::StatusOr<Request> StagedFetches::TakeRequest(const kafka::State& state, BrokerId follower) {
  const kafka::Broker& view = state.broker(follower);
  std::vector<Request> taken;
  const auto arrived = [&]() -> absl::StatusOr<bool> {
    const std::optional<Request> request = Between(follower, view.leader).Take();
    if (!request) return false;
    ASSIGN_OR_RETURN(const FetchRequest fetch, ParseFetchRequest(request->frame()));
    if (fetch.leader_epoch == view.epoch) {
      taken.push_back(*request);
    } else {
      request->Drop();  // Its sender is stuck on a request from an earlier epoch.
    }
    return !taken.empty();
  };
  RETURN_IF_ERROR(cluster_.Await(
      absl::StrCat("broker ", follower, " to fetch from broker ", view.leader), arrived));
  return taken.front();
}

absl::StatusOr<FetchAnswer> StagedFetches::Forward(const Request& request, int leader) {
  const Node& node = cluster_.broker(leader);
  ASSIGN_OR_RETURN(const FetchRequest fetch, ParseFetchRequest(request.frame()));
  ASSIGN_OR_RETURN(std::string response, Exchange(node.replication_port.number(), request.frame()));
  Timer& timer = timers_[{leader, fetch.replica}];
  const std::int64_t leo = std::ssize(node.disk.ReadLog());
  if (fetch.offset >= timer.leo_at_last_fetch) timer.last_caught_up = timer.last_fetch;
  timer.last_fetch = absl::Now();
  timer.leo_at_last_fetch = leo;
  if (fetch.offset >= leo) timer.last_caught_up = timer.last_fetch;
  return ParseFetchAnswer(std::move(response), fetch.version);
}

absl::StatusOr<FetchAnswer> StagedFetches::ForwardInStep(const Request& request,
                                                         const ScriptStep& step) {
  const BrokerId leader = step.action.other;
  if (step.after.broker(leader).proposal == step.before.broker(leader).proposal) {
    return Forward(request, leader);
  }
  RETURN_IF_ERROR(isr_.TurnDownShrink(leader).status());
  ASSIGN_OR_RETURN(FetchAnswer answer, Forward(request, leader));
  const auto proposed = [&]() -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const bool timer_came_first, isr_.TurnDownShrink(leader));
    if (timer_came_first) RETURN_IF_ERROR(Forward(request, leader).status());
    return isr_.HoldExpansion(leader);
  };
  RETURN_IF_ERROR(cluster_.Expect(absl::StrCat("broker ", leader, " to propose adding broker ",
                                               step.action.broker, " to the ISR"),
                                  proposed));
  return answer;
}

absl::Status StagedFetches::Fetch(const ScriptStep& step) {
  const kafka::Action& action = step.action;
  ASSIGN_OR_RETURN(const Request request, TakeRequest(step.before, action.broker));
  ASSIGN_OR_RETURN(const FetchAnswer answer, ForwardInStep(request, step));
  if (action.outcome == kafka::Outcome::kAnswerLost || IgnoresRecords(step)) {
    request.Drop();
  } else {
    const int end = step.before.broker(action.broker).log.leo() + action.number;
    const std::string cut = answer.EndingAt(config_.RealOffset(end));
    if (cut.size() < answer.frame.size()) {
      liberties_.push_back("the proxy cut the answer short, as a size limit would");
    }
    request.Answer(cut);
  }
  return cluster_.Await(
      absl::StrCat("broker ", action.broker, " to use the answer and fetch again"),
      [&] { return Between(action.broker, action.other).Peek().has_value(); });
}

absl::Status StagedFetches::KeepLastRequest(const kafka::State& state, BrokerId follower) {
  const BrokerId leader = state.broker(follower).leader;
  if (leader == kNobody || !state.broker(leader).running()) return absl::OkStatus();
  ASSIGN_OR_RETURN(Request request, TakeRequest(state, follower));
  last_requests_.insert_or_assign(follower, std::move(request));
  return absl::OkStatus();
}

absl::Status StagedFetches::LateFetch(const ScriptStep& step) {
  const auto kept = last_requests_.extract(step.action.broker);
  if (kept.empty()) return absl::FailedPreconditionError("no earlier fetch is on its way");
  return ForwardInStep(kept.mapped(), step).status();
}

absl::Status StagedFetches::IdleFetch(const kafka::State& state, BrokerId follower) {
  ASSIGN_OR_RETURN(const Request request, TakeRequest(state, follower));
  RETURN_IF_ERROR(Forward(request, state.broker(follower).leader).status());
  request.Drop();
  return absl::OkStatus();
}

absl::Status StagedFetches::WholeFetch(const kafka::State& state, BrokerId follower) {
  ASSIGN_OR_RETURN(const Request request, TakeRequest(state, follower));
  ASSIGN_OR_RETURN(const FetchAnswer answer, Forward(request, state.broker(follower).leader));
  request.Answer(answer.frame);
  return absl::OkStatus();
}

void StagedFetches::PassAll() {
  for (const int leader : cluster_.broker_ids()) {
    for (const int follower : cluster_.broker_ids()) {
      if (const std::optional<Request> request = Between(follower, leader).Take()) {
        request->PassTo(cluster_.broker(leader).replication_port.number());
      }
    }
  }
}

void StagedFetches::NoteTimersStarted(int leader) {
  for (const int follower : cluster_.broker_ids()) {
    timers_[{leader, follower}] = {absl::Now(), absl::Now()};
  }
}

absl::Status StagedFetches::AwaitTimers(int leader, BrokerSet followers) {
  for (const int follower : followers) {
    const absl::Time expiry =
        timers_[{leader, follower}].last_caught_up + lag_time_ + absl::Milliseconds(50);
    RETURN_IF_ERROR(cluster_.Await("a lag timer", [&] { return absl::Now() > expiry; }));
  }
  return absl::OkStatus();
}

}  // namespace replicheck::confirm
