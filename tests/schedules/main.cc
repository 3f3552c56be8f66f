// trace_from_schedule < SCHEDULE > TRACE

#include <iostream>

#include "report/trace/trace_file.h"
#include "tests/schedules/schedule.h"
#include "text/files.h"

int main() {
  const auto trace = replicheck::testing::TraceOfSchedule(replicheck::ReadBytes("-").value_or(""));
  if (!trace.ok()) {
    std::cerr << trace.status().message() << "\n";
    return 2;
  }
  std::cout << replicheck::TraceFileText(*trace);
  return 0;
}
