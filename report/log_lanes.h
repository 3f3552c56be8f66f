// The logs of one state, side by side in a terminal.

#pragma once

#include <string>

#include "checker/trace.h"
#include "report/page.h"

namespace replicheck::report {

// Whether step `number` changes anything that the lanes show.
bool LanesChange(const Trace& trace, int number);

// Writes the state after step `number`, and picks out what the step changed.
void PutLogLanes(const Trace& trace, int number, int indent, Page& page);

// How to read the lanes, or nothing if no party has a log.
Line LanesLegend(const Trace& trace);

// "12:m1", in brackets if it is marked.
std::string CellText(const Cell& cell);

}  // namespace replicheck::report
