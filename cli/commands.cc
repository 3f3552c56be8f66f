#include "cli/commands.h"

namespace replicheck {

Program Replicheck() {
  Program program{
      .name = "replicheck",
      .summary = "Explores every run of a small Kafka partition and shows how it can lose data.",
      .footer =
          "Exit codes: 0 everything holds, 1 a violation, 2 bad usage or input, 3 the search did\n"
          "not finish, 4 an internal error."};
  program.commands.push_back(TraceShowCommand());
  program.commands.push_back(TraceExportCommand());
  program.commands.push_back(SettingsCommand());
  return program;
}

}  // namespace replicheck
