// The logs of one state, side by side in a terminal.

#pragma once

#include <string>
#include <vector>

#include "checker/trace.h"
#include "report/page.h"

namespace replicheck::report {

// Whether anything changes that one lane shows, or any lane at step `number`.
bool LaneChanges(const Party& before, const Party& party);
bool LanesChange(const Trace& trace, int number);

// Writes the state after step `number`, and picks out what the step changed.
void PutLogLanes(const Trace& trace, int number, int indent, Page& page);

// How to read the lanes, or nothing if no party has a log.
Line LanesLegend(const Trace& trace);

// The badges, the records, and LEO and HW: a line for each that the party has.
std::vector<std::string> PartySummary(const Party& party);

// "12:m1", in brackets if it is marked.
std::string CellText(const Cell& cell);

}  // namespace replicheck::report
