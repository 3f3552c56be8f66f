#include "model/kafka/describe/narration.h"

#include "absl/strings/str_cat.h"
#include "model/kafka/describe/operation_narration.h"
#include "model/kafka/describe/wording.h"
#include "model/kafka/protocol/leader.h"
#include "model/kafka/protocol/metadata.h"
#include "model/kafka/protocol/replica.h"

namespace replicheck::kafka {
namespace {

using absl::StrCat;

class Narrator {
 public:
  Narrator(const Config& config, const State& before, const Action& action, const State& after)
      : config_(config),
        before_(before),
        action_(action),
        after_(after),
        who_(BrokerName(action.broker)) {}

  Step Tell() && {
    step_.actor = who_;
    step_.arguments = {{"broker", std::int64_t{action_.broker}},
                       {"other", std::int64_t{action_.other}},
                       {"number", std::int64_t{action_.number}},
                       {"outcome", std::string(kOutcomeNames[static_cast<int>(action_.outcome)])},
                       {"dropped", Members(action_.dropped)}};
    step_.text = Cause();
    step_.text += Completion();
    step_.text += LeaderEffects();
    step_.text += Hesitations();
    return std::move(step_);
  }

 private:
  const Broker& was() const { return before_.broker(action_.broker); }
  const Broker& is() const { return after_.broker(action_.broker); }
  std::int64_t Real(int offset) const { return config_.RealOffset(offset); }
  void Send(const std::string& from, const std::string& to, const std::string& label,
            bool lost = false) {
    step_.arrows.push_back({from, to, label, lost});
  }
  RecordSet Removed() const { return was().log.records() - is().log.records(); }

  std::string Cause() {
    switch (action_.kind) {
      case Kind::kWrite:
      case Kind::kResend:
        return Write();
      case Kind::kFetch:
        return Fetch();
      case Kind::kLateFetch:
        Send(who_, BrokerName(action_.other), StrCat("late fetch at ", Real(was().late_offset)));
        return StrCat("a fetch from offset ", Real(was().late_offset), " that ", who_,
                      " sent earlier only now reaches ", BrokerName(action_.other));
      case Kind::kTruncate:
        return Truncation();
      case Kind::kLateAnswer:
        return was().late == Late::kFetchAnswer ? LateRecord() : Truncation();
      case Kind::kRaiseHw:
        return who_ + " looks at its HW again, as it does at any append or retry";
      case Kind::kMetadata:
        return MetadataArrives();
      case Kind::kShrinkIsr:
      case Kind::kIsrRequest:
      case Kind::kIsrAnswer:
      case Kind::kLateIsrRequest:
        return IsrChange();
      case Kind::kKill:
        if (action_.outcome == Outcome::kUnflushed) {
          return who_ +
                 " is killed before it has flushed its last append, which stays in the page cache";
        }
        return who_ + " is killed; its log survives in the page cache";
      case Kind::kPowerLoss:
        if (Removed().empty()) return who_ + " loses power; all of its log had reached the disk";
        return StrCat(who_, " loses power, and with it ", Offsets(Removed()), ", not yet flushed");
      case Kind::kLogHole:
        return StrCat(who_, " loses power, and with it ", Offsets(Removed()),
                      " at the end of a log file; the next file survives, which leaves a hole");
      case Kind::kDiskWipe:
        return who_ + " stops and loses its disk" +
               (action_.outcome == Outcome::kNewDirectory ? "; the new one has another id" : "");
      case Kind::kCleanShutdown:
      case Kind::kFence:
      case Kind::kIsolate:
      case Kind::kRestart:
      case Kind::kRejoin:
      case Kind::kMoveLeader:
      case Kind::kRegister:
      case Kind::kAssignDirectory:
      case Kind::kPeriodicElection:
        return Membership() + Decision();
      case Kind::kFailover:
        step_.actor = "controller";
        if (action_.outcome == Outcome::kRequestLost) {
          return StrCat("the controller's requests to ", who_,
                        " get stuck, until a failover loses them");
        }
        return StrCat("the controller fails over while ", who_, " restarts with HW ", Real(is().hw),
                      "; the new controller cannot tell that it was away");
      case Kind::kRead:
      case Kind::kListOffsets:
      case Kind::kProcess:
      case Kind::kSeek:
        return Consumption();
      case Kind::kNewSequence:
        Send(who_, "producer", "out of sequence");
        return StrCat(who_, " refuses ", MessageName(MessageId{action_.number}),
                      ", as it has taken a later message first; the producer starts a new "
                      "sequence, in which every unanswered message counts as new");
      case Kind::kZoneOutage:
      case Kind::kZoneCut:
      case Kind::kStayDown:
      case Kind::kDirectoryFailure:
      case Kind::kReportDirectory:
      case Kind::kRepair:
      case Kind::kEmptyRestart:
        return TellMishap({config_, before_, action_, after_}, step_);
      case Kind::kReassign:
      case Kind::kCancelReassignment:
      case Kind::kChangeMinIsr:
      case Kind::kHearMinIsr:
      case Kind::kChangeElr:
      case Kind::kForceElection:
      case Kind::kUpgradeBroker:
      case Kind::kUpgradeController:
      case Kind::kRaiseMetadataVersion:
        return TellOperation({config_, before_, action_, after_}, step_);
    }
    return "";
  }

  std::string Offsets(RecordSet records) const {
    return RecordsAtOffsets(config_, after_, records);
  }

  std::string Write() {
    const std::string message = MessageName(MessageId{action_.number});
    if (action_.outcome == Outcome::kRequestLost) {
      step_.actor = "producer";
      Send("producer", BrokerName(std::max(before_.controller.leader, BrokerId{1})), message, true);
      return StrCat("the producer sends ", message, ", but the request is lost on the way");
    }
    Send("producer", who_, message);
    std::string text;
    if (action_.kind == Kind::kResend) {
      text = config_.outbox
                 ? StrCat("the outbox sends ", message, " again, as it is unmarked; ")
                 : StrCat("the producer has had no answer and sends ", message, " again; ");
    }
    text += who_ +
            (after_.controller.leader == action_.broker ? "" : ", which believes it still leads,");
    text += is().log == was().log
                ? " recognises the repeat and appends nothing"
                : StrCat(" appends ", message, " at offset ", Real(was().log.leo()));
    if (action_.outcome != Outcome::kAnswerLost) return text;
    Send(who_, "producer", "answer", true);
    return text + "; the answer will not reach the producer";
  }

  std::string Cut() const {
    if (Removed().empty()) return "has nothing to cut";
    return StrCat("cuts its log back to ", Real(is().log.leo()), ", dropping ", Offsets(Removed()));
  }

  std::string Fetch() {
    const std::string leader = BrokerName(action_.other);
    const std::int64_t offset = Real(was().log.leo());
    // The missing epoch matters only if the fetch makes the leader propose its sender.
    const bool passes_unchecked =
        after_.requested_without_epoch && !before_.requested_without_epoch;
    const std::string asks = StrCat(who_, " fetches from ", leader, " at offset ", offset,
                                    passes_unchecked ? " with no broker epoch" : "");
    const std::string new_hw = is().hw == was().hw ? "" : StrCat("HW ", Real(is().hw));
    Send(who_, leader, StrCat("fetch at ", offset));
    if (action_.outcome == Outcome::kAnswerLost) {
      Send(leader, who_, "answer", true);
      return asks + ", but the answer is lost";
    }
    if (action_.outcome == Outcome::kAnswerDelayed) {
      return StrCat(asks, "; the answer, ",
                    is().late == Late::kDivergedAnswer
                        ? "that their logs diverge"
                        : "with " + RecordNames(after_, RecordSet::Of(is().late_record)),
                    ", is held up on the way");
    }
    if (action_.outcome == Outcome::kOutOfRange) {
      Send(leader, who_, "out of range");
      return asks + ", is out of range, and " +
             (is().running() ? Cut() : "exits rather than cut its log, as unclean election is off");
    }
    if (action_.outcome == Outcome::kDiverged) {
      Send(leader, who_, "diverged");
      return asks + ", hears that their logs diverge, and " +
             (is().role != Role::kDiverged ? Cut()
              : new_hw.empty()             ? "is about to cut its own"
                                           : "takes the leader's " + new_hw + " before it cuts");
    }
    const RecordSet copied = is().log.records() - was().log.records();
    const std::string records = RecordNames(after_, copied);
    const std::string got = records + (copied.empty() || new_hw.empty() ? "" : ", with ") + new_hw;
    Send(leader, who_, got.empty() ? "no records" : got);
    return got.empty() ? asks + ", which tells the leader how far it has got"
                       : asks + " and gets " + got;
  }

  std::string LateRecord() {
    const std::string leader = BrokerName(action_.other);
    const std::string record = RecordNames(after_, is().log.records() - was().log.records());
    Send(leader, who_, "late " + record);
    if (action_.outcome == Outcome::kRewritten) {
      return StrCat("the answer that ", leader,
                    " gave earlier is read from its log file only now, and so carries ", record,
                    " in place of ", RecordNames(after_, RecordSet::Of(was().late_record)), "; ",
                    who_, " appends it at offset ", Real(was().late_offset));
    }
    return StrCat(who_, " only now gets the answer that ", leader, " gave earlier, and appends ",
                  record, " at offset ", Real(was().late_offset));
  }

  std::string Truncation() {
    const std::string leader = BrokerName(action_.other);
    if (was().role == Role::kDiverged) return who_ + " " + Cut();
    if (action_.outcome == Outcome::kDiverged) {
      Send(leader, who_, "late: diverged");
      return StrCat(who_, " only now gets the answer that ", leader,
                    " gave earlier, that their logs diverge, and ",
                    is().role == Role::kDiverged ? "is about to cut its own" : Cut());
    }
    if (action_.kind == Kind::kLateAnswer) {
      Send(leader, who_, "late epoch answer");
      return StrCat(who_, " gets the answer that ", leader, " gave in an earlier epoch, and ",
                    Cut());
    }
    const Broker& asked = before_.broker(action_.other);
    if (config_.rules.cut_to_current_hw) {
      Send(leader, who_, StrCat("HW ", Real(asked.hw)));
      return StrCat(who_, " learns that the HW of ", leader, " is ", Real(asked.hw), ", and ",
                    Cut());
    }
    const Epoch epoch = was().cache.Latest();
    const std::optional<EpochEnd> end = EndOfEpoch(config_, asked, epoch);
    const std::string answer = end ? StrCat("offset ", Real(end->offset)) : "\"undefined\"";
    Send(who_, leader, StrCat("end of epoch ", epoch, "?"));
    Send(leader, who_, answer);
    return StrCat(who_, " asks ", leader, " where epoch ", epoch, " ends, hears ", answer,
                  end ? ", and " : ", falls back on its own HW, and ", Cut());
  }

  std::string MetadataArrives() {
    const PartitionVersion version = VersionAt(before_, action_.number);
    Send("controller", who_, StrCat("epoch ", version.epoch));
    const std::string epoch = StrCat(" in epoch ", version.epoch);
    if (version.unlisted.contains(action_.broker)) {
      return StrCat(who_, " reads that it is no replica any more, and deletes its log",
                    Removed().empty() ? "" : ", with " + Offsets(Removed()));
    }
    if (is().role == Role::kNone)
      return StrCat(who_, " takes itself for the leader", epoch, ", but accepts no connections");
    if (is().leads() && was().leads() && is().epoch == was().epoch) {
      if (was().isr_versions_behind < action_.number)
        return who_ + " reads metadata that it knows to be old";
      const bool forgets =
          was().isr_versions_behind == action_.number && was().proposal != is().proposal;
      return StrCat(
          who_, " reads from the metadata that the ISR is ", IsrText(is().isr),
          is().unlisted == was().unlisted
              ? ""
              : " and the replicas are " + IsrText(config_.brokers() - is().unlisted),
          forgets ? ", and forgets that it has proposed " + IsrText(was().proposed_isr) : "");
    }
    if (is().leads()) {
      const bool keeps = was().leads() && is().epoch > Later(was().epoch) &&
                         KeepsOldPositions(config_, before_, action_.broker);
      return StrCat(
          who_, was().leads() ? " leads on" : " takes over as leader", epoch, " with ISR ",
          IsrText(is().isr),
          keeps ? StrCat(", keeping its followers' positions from epoch ", was().epoch) : "");
    }
    if (is().leader == kNobody) return who_ + " learns that there is no leader" + epoch;
    const std::string follows = StrCat(who_, " follows ", BrokerName(is().leader), epoch);
    if (!Removed().empty()) {
      return StrCat(follows, " and cuts its log back to its own HW of ", Real(is().hw),
                    ", dropping ", Offsets(Removed()));
    }
    const bool skips = config_.rules.skip_same_leader && was().leader == is().leader &&
                       is().role == Role::kFetching && is().epoch > Later(was().epoch);
    return follows + (skips ? ", and skips truncation because the leader looks the same" : "");
  }

  std::string IsrChange() {
    const std::string isr = IsrText(after_.controller.isr);
    if (action_.outcome == Outcome::kRequestDelayed) {
      return StrCat(who_, " gives up waiting for ", BrokerNames(action_.dropped),
                    " and proposes ISR ", IsrText(is().proposed_isr));
    }
    if (action_.kind == Kind::kIsrRequest && !action_.dropped.empty()) {
      step_.actor = "controller";
      Send(who_, "controller", "ISR " + isr);
      return StrCat("the controller accepts the request of ", who_, " to shrink the ISR to ", isr,
                    Eligibility());
    }
    if (action_.kind == Kind::kShrinkIsr) {
      Send(who_, "controller", "ISR " + isr);
      return StrCat(who_, " gives up waiting for ", BrokerNames(action_.dropped),
                    action_.outcome == Outcome::kCutOff ? ", beyond the cut," : "",
                    " and has the ISR shrunk to ", isr, Eligibility());
    }
    const bool refused = action_.outcome == Outcome::kRefused;
    if (action_.kind == Kind::kIsrAnswer) {
      Send("controller", who_, refused ? "refused" : "ISR " + IsrText(is().isr));
      return refused ? who_ + " hears that its ISR change was refused"
                     : who_ + " gets the controller's answer that the ISR is " + IsrText(is().isr);
    }
    step_.actor = "controller";
    Send(who_, "controller", "add " + BrokerName(action_.other));
    if (action_.kind == Kind::kLateIsrRequest) {
      return StrCat(
          "the refused request was a retry, and its first copy only now reaches the controller, "
          "which adds ",
          BrokerName(action_.other), "; the ISR is ", isr);
    }
    return StrCat("the controller ", refused ? "refuses" : "accepts", " the request of ", who_,
                  " to add ", BrokerName(action_.other),
                  refused ? " to the ISR" : "; the ISR is " + isr + EligibilityAtCompletion());
  }

  std::string Membership() {
    if (action_.kind == Kind::kPeriodicElection) {
      step_.actor = "controller";
      return "the controller makes its periodic check of the leaders";
    }
    const bool unnoticed = !before_.controller.fenced.contains(action_.broker);
    const char* const before_fencing =
        unnoticed ? ", before the controller has acted on its absence" : "";
    if (action_.kind == Kind::kRegister) {
      Send(who_, "controller", "register");
      const bool lost = action_.outcome == Outcome::kRequestLost;
      return StrCat(who_, " registers", before_fencing,
                    lost ? "; the fetch that it sent before is lost" : "");
    }
    if (action_.kind == Kind::kAssignDirectory) {
      Send(who_, "controller", "new directory");
      const bool empties = before_.controller.elr != after_.controller.elr;
      return who_ + " reports that the replica is on a new disk" +
             (empties ? ", which empties the ELR" : "");
    }
    if (action_.kind == Kind::kCleanShutdown || action_.kind == Kind::kRestart) {
      const bool stops = action_.kind == Kind::kCleanShutdown;
      if (!is().unregistered) Send(who_, "controller", stops ? "shut down" : "register");
      if (stops) return who_ + " flushes its log and shuts down cleanly";
      return StrCat(who_, " restarts with ",
                    is().hw < was().hw ? "its checkpoint's older HW " : "HW ", Real(is().hw),
                    is().unregistered ? ", and has yet to register" : before_fencing);
    }
    step_.actor = "controller";
    if (action_.kind == Kind::kMoveLeader) return "the controller moves leadership";
    if (action_.kind == Kind::kFence) {
      return StrCat("the controller notices that ",
                    was().running() ? "the earlier process of " : "", who_, " is gone");
    }
    const bool cut_off = action_.kind == Kind::kIsolate;
    Send(who_, "controller", "heartbeat", cut_off);
    return cut_off ? "the controller stops hearing from " + who_ +
                         " and gives up on it, though it is running"
                   : "the controller hears from " + who_ + " and counts it as alive again";
  }

  std::string Eligibility() const { return ElrChangeText(before_, after_); }

  std::string EligibilityAtCompletion() const {
    return before_.controller.elr.includes(after_.controller.elr) ? "" : Eligibility();
  }

  std::string Decision() const {
    if (action_.kind != Kind::kMoveLeader) return DecisionText(config_, before_, after_);
    return StrCat(" to ", who_, " (epoch ", after_.controller.epoch, ", ISR ",
                  IsrText(after_.controller.isr), Eligibility(), ")");
  }

  std::string Completion() const {
    if (!CompletesReassignment(before_, action_, after_)) return "";
    const bool elects =
        ChangesIsr(action_.kind) && after_.controller.leader != before_.controller.leader;
    return StrCat("; that completes the reassignment, with replicas ",
                  IsrText(config_.brokers() - after_.controller.unlisted),
                  elects ? DecisionText(config_, before_, after_) : "");
  }

  std::string Consumption() {
    step_.actor = "consumer";
    const Consumer& consumer = after_.consumer;
    if (action_.kind == Kind::kRead) {
      const RecordSet read = consumer.read - before_.consumer.read;
      Send(who_, "consumer", RecordNames(after_, read));
      return StrCat("the consumer reads ", Offsets(read), " from ", who_);
    }
    if (action_.kind == Kind::kListOffsets) {
      Send(who_, "consumer", StrCat("latest ", Real(is().hw)));
      return StrCat("the consumer asks ", who_, " for the latest offset and hears ", Real(is().hw));
    }
    if (action_.kind == Kind::kSeek && action_.broker != before_.acting_leader()) {
      return StrCat("the consumer asks ", who_,
                    ", which no longer leads and whose log is shorter, ", "and moves to offset ",
                    Real(consumer.position));
    }
    if (action_.kind == Kind::kSeek) {
      return StrCat(
          "the consumer finds that the log was cut below its position, and moves to offset ",
          Real(consumer.position));
    }
    const std::string message = MessageName(MessageId{action_.number});
    Send(who_, "consumer", message);
    const char* use =
        !before_.consumer.processed.contains(MessageId{action_.number})
            ? (config_.outbox ? "processes it and marks it in the outbox" : "processes it")
        : config_.skip_duplicates ? "skips it as a duplicate"
                                  : "processes it a second time";
    return StrCat("the consumer reads ", message, " at offset ", Real(consumer.position - 1),
                  " and ", use);
  }

  // Whatever the step was, a leader's ISR, HW and answers may have changed with it.
  std::string LeaderEffects() {
    const bool served = action_.kind == Kind::kFetch || action_.kind == Kind::kLateFetch;
    const BrokerId id = served ? action_.other : action_.broker;
    if (id == kNobody || !after_.broker(id).leads()) return "";
    const Broker& old = before_.broker(id);
    const Broker& now = after_.broker(id);
    const std::string leader = BrokerName(id);
    std::string text;
    if (served && now.isr != old.isr) {
      Send(leader, "controller", "ISR " + IsrText(now.isr));
      text += StrCat("; ", leader, " adds it to the ISR");
    } else if (served && now.proposal != old.proposal) {
      text += StrCat("; ", leader, " proposes ISR ", IsrText(now.proposed_isr));
    }
    if (now.hw > old.hw)
      text += StrCat("; ", served ? "the leader's" : "its", " HW rises to ", Real(now.hw));
    if (const RecordSet acked = after_.acknowledged - before_.acknowledged; !acked.empty()) {
      const std::string names = RecordNames(after_, acked);
      if (config_.acks == Acks::kNone) return text;
      Send(leader, "producer", "ack " + names);
      text += StrCat("; ", names, acked.size() == 1 ? " is" : " are", " acknowledged");
    }
    return text;
  }

  std::string Hesitations() const {
    const auto [holds_hw, proposes_nobody, stale_view] = action_.hesitation;
    std::string text;
    if (stale_view) text += "; the leader has yet to read the latest about " + who_;
    if (proposes_nobody) text += "; the leader does not yet propose it for the ISR";
    if (action_.awaited != kNobody) {
      text += "; the HW waits for " + BrokerName(action_.awaited) + ", which was lately caught up";
    } else if (holds_hw) {
      text += "; the HW stays, as that position is not new";
    }
    if (action_.leaves_fetch) text += "; its last fetch is still on its way";
    if (action_.misses_min_isr) text += "; the new min ISR takes longer to arrive";
    return text;
  }

  const Config& config_;
  const State& before_;
  const Action& action_;
  const State& after_;
  const std::string who_;
  Step step_;
};

}  // namespace

Step Narrate(const Config& config, const State& before, const Action& action, const State& after) {
  return Narrator(config, before, action, after).Tell();
}

}  // namespace replicheck::kafka
