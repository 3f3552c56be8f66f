// `check` and `simulate`, which differ only in how they search.

#include <iostream>

#include "program/model_commands.h"
#include "program/progress_line.h"
#include "program/resources.h"
#include "program/run_check.h"
#include "report/check_json.h"
#include "report/check_text.h"
#include "report/trace_file.h"
#include "text/files.h"
#include "text/status.h"

namespace replicheck {
namespace {

std::vector<OptionSpec> SearchingOptions(const Models& models, const std::vector<OptionSpec>& own) {
  std::vector<OptionSpec> specs = ModelOptions(models);
  specs.push_back(
      {"from-trace", "FILE", "Start from the settings of a saved trace", "What to check"});
  std::ranges::move(ResourceOptions(), std::back_inserter(specs));
  specs.insert(specs.end(), own.begin(), own.end());
  specs.push_back({"format", "text|json", "Default: text", "Output"});
  specs.push_back(
      {"save-trace", "FILE", "Save the first property's trace, for the trace commands", "Output"});
  return specs;
}

// What is settled before a search starts, so that nonsense is refused at once.
struct Prepared {
  Options options;
  Plan plan;
  SearchOptions search;
  bool json = false;
};

absl::StatusOr<Prepared> Prepare(const Models& models, const std::vector<OptionSpec>& specs,
                                 const Invocation& invocation, Purpose purpose) {
  Prepared prepared;
  ASSIGN_OR_RETURN(prepared.options, GatherOptions(models, specs, invocation));
  const Options& options = prepared.options;
  ASSIGN_OR_RETURN(prepared.plan, PlanOf(models, options, purpose));
  ASSIGN_OR_RETURN(const std::string format, options.Choice("format", "text", {"text", "json"}));
  prepared.json = format == "json";
  if (options.Has("save-trace")) RETURN_IF_ERROR(CheckWritable(options.Text("save-trace")));
  ASSIGN_OR_RETURN(prepared.search, ReadResources(options));
  return prepared;
}

const Trace* FirstTrace(const CheckResult& result) {
  for (const PropertyResult& property : result.properties) {
    if (property.trace) return &*property.trace;
  }
  return nullptr;
}

absl::StatusOr<ExitCode> Report(const Prepared& prepared, const CheckResult& result,
                                const Trace* trace) {
  std::cout << (prepared.json ? CheckJson(result) : CheckText(result, StandardOutputStyle()));
  for (const std::string& warning : result.warnings) std::cerr << "warning: " << warning << "\n";
  if (prepared.options.Has("save-trace")) {
    const std::string path = prepared.options.Text("save-trace");
    if (trace == nullptr) {
      std::cerr << "There is no trace, so " << path << " was not written.\n";
    } else {
      RETURN_IF_ERROR(WriteWhole(path, TraceFileText(*trace)));
    }
  }
  return ExitCodeOf(result.verdict());
}

template <class Work>
absl::StatusOr<CheckResult> WithProgress(SearchOptions search, Work work) {
  ProgressLine progress;
  progress.Watch(search);
  return work(search);
}

absl::StatusOr<ExitCode> Check(Prepared prepared) {
  ASSIGN_OR_RETURN(prepared.search.full, prepared.options.Boolean("full", false));
  ASSIGN_OR_RETURN(const CheckResult result,
                   WithProgress(prepared.search, [&](const SearchOptions& search) {
                     return RunCheck(prepared.plan, search);
                   }));
  return Report(prepared, result, FirstTrace(result));
}

absl::StatusOr<ExitCode> Simulate(Prepared prepared) {
  const Options& options = prepared.options;
  constexpr std::int64_t kHuge = std::numeric_limits<std::int64_t>::max();
  Simulation simulation;
  ASSIGN_OR_RETURN(simulation.seed, options.Integer("seed", 1, 0, kHuge));
  ASSIGN_OR_RETURN(simulation.runs,
                   options.Integer("runs", options.Has("time-limit") ? kHuge : 200'000, 1, kHuge));
  ASSIGN_OR_RETURN(simulation.max_steps, options.Integer("steps", 200, 1, 100'000));
  ASSIGN_OR_RETURN(const CheckResult result,
                   WithProgress(prepared.search, [&](const SearchOptions& search) {
                     return RunSimulation(prepared.plan, simulation, search);
                   }));
  const Trace first_run = FirstRandomRun(prepared.plan, simulation);
  const Trace* found = FirstTrace(result);
  return Report(prepared, result, found != nullptr ? found : &first_run);
}

Command SearchingCommand(Command command, const Models& models, Purpose purpose,
                         absl::StatusOr<ExitCode> (*run)(Prepared)) {
  command.operand_name = "CHECK.yaml";
  command.most_operands = 1;
  command.options = SearchingOptions(models, command.options);
  command.run = [=, specs =
                        command.options](const Invocation& invocation) -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(Prepared prepared, Prepare(models, specs, invocation, purpose));
    return run(std::move(prepared));
  };
  return command;
}

}  // namespace

Command CheckCommand(const Models& models) {
  return SearchingCommand(
      {.name = "check",
       .summary = "Explore every run within the bounds, and show the simplest that goes wrong",
       .options = {{"full", "", "Explore everything, even after every property is violated",
                    "Search"}},
       .footer =
           "A check file has the options' names as its keys; options override it.\n"
           "Exit codes: 0 everything holds and every goal was reached, 1 not so, 2 bad input,\n"
           "3 no violation so far, but the search did not finish, 4 an internal error."},
      models, Purpose::kExhaustive, Check);
}

Command SimulateCommand(const Models& models) {
  return SearchingCommand(
      {.name = "simulate",
       .summary = "Try random runs, for bounds too large to exhaust",
       .options = {{"seed", "N", "The same seed gives the same runs (default: 1)", "Search"},
                   {"runs", "N", "Default: 200000, or as many as fit into --time-limit", "Search"},
                   {"steps", "N", "The most steps in a run (default: 200)", "Search"}},
       .footer = "With no violation, --save-trace saves the first random run.\n"
                 "Exit codes: 1 a violation, 3 none found. Random runs never show that a property "
                 "holds."},
      models, Purpose::kSingleRuns, Simulate);
}

}  // namespace replicheck
