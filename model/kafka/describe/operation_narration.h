// The sentences for zones, failed directories and the operator's steps.

#pragma once

#include <string>

#include "checker/trace.h"
#include "model/kafka/protocol/steps.h"

namespace replicheck::kafka {

struct Change {
  const Config& config;
  const State& before;
  const Action& action;
  const State& after;
};

// These also give the step its arrows, and another actor if it is not the broker's.
std::string TellMishap(const Change& change, Step& step);
std::string TellOperation(const Change& change, Step& step);

}  // namespace replicheck::kafka
