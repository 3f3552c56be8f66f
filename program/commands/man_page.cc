#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "program/commands/shell_help.h"

namespace replicheck {
namespace {

std::string Roff(absl::string_view text) {
  return absl::StrReplaceAll(
      text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\"", "\\(dq"}});
}

// Indented lines are examples and tables, which keep their layout.
std::string RoffParagraphs(const std::string& text) {
  std::string roff = ".PP\n";
  bool verbatim = false;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const bool indented = !line.empty() && line.front() == ' ';
    if (indented != verbatim) roff += indented ? ".nf\n" : ".fi\n";
    verbatim = indented;
    roff += line.empty() ? ".PP\n" : "\\&" + Roff(line) + "\n";
  }
  return text.empty() ? "" : roff + (verbatim ? ".fi\n" : "");
}

std::string RoffUsage(const Program& program, const Command& command) {
  std::string operands;
  if (command.most_operands != 0) operands = "\\fI" + Roff(command.operand_name) + "\\fR";
  if (command.most_operands == Command::kAnyNumber) operands += "...";
  if (command.least_operands == 0 && !operands.empty()) operands = "[" + operands + "]";
  return absl::StrCat("\\fB", Roff(program.name + " " + command.name), "\\fR",
                      operands.empty() ? "" : " ", operands,
                      command.options.empty() ? "" : " [\\fIoptions\\fR]", "\n");
}

std::string RoffOptions(const std::vector<OptionSpec>& specs) {
  std::vector<std::string> groups;
  for (const OptionSpec& spec : specs) {
    if (std::ranges::count(groups, spec.group) == 0) groups.push_back(spec.group);
  }
  std::string roff;
  for (const std::string& group : groups) {
    absl::StrAppend(&roff, ".SS \"", Roff(group), "\"\n");
    for (const OptionSpec& spec : specs) {
      if (spec.group != group) continue;
      absl::StrAppend(&roff, ".TP\n\\fB", Roff("--" + spec.name), "\\fR",
                      spec.value_name.empty() ? "" : " \\fI" + Roff(spec.value_name) + "\\fR",
                      spec.repeatable ? " (repeatable)" : "", "\n\\&", Roff(spec.help), "\n");
    }
  }
  return roff;
}

}  // namespace

std::string ManPage(const Program& program) {
  std::string page = absl::StrCat(".TH ", absl::AsciiStrToUpper(program.name), " 1 \"\" \"",
                                  program.name, " " REPLICHECK_VERSION "\"\n.nh\n.ad l\n.SH NAME\n",
                                  Roff(program.name + " - " + program.summary), "\n.SH SYNOPSIS\n");
  for (const Command& command : program.commands) page += RoffUsage(program, command) + ".br\n";
  absl::StrAppend(&page, ".SH DESCRIPTION\n",
                  Roff("Results go to standard output; progress and warnings go to standard error. "
                       "Every command takes --help.\n"),
                  RoffParagraphs(program.footer));
  for (const Command& command : program.commands) {
    absl::StrAppend(&page, ".SH \"", Roff(absl::AsciiStrToUpper(command.name)), "\"\n",
                    RoffUsage(program, command), RoffParagraphs(command.summary + "."),
                    RoffParagraphs(command.footer), RoffOptions(command.options));
  }
  return page;
}

}  // namespace replicheck
