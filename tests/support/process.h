// Running the built program as a user would, in a scratch folder.

#pragma once

#include <string>

namespace replicheck::testing {

std::string SourcePath(const std::string& relative);
std::string BinaryPath(const std::string& name = "replicheck");

struct Finished {
  int exit_code = 0;
  std::string out;
  std::string err;
};

// A temporary folder, removed with this object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string Path(const std::string& name) const { return folder_ + "/" + name; }
  // Returns the file's path.
  std::string Write(const std::string& name, const std::string& contents) const;
  std::string Read(const std::string& name) const;

  // These run in the folder. A shell reads the text.
  Finished Shell(const std::string& command) const;
  Finished Replicheck(const std::string& arguments) const;

 private:
  std::string folder_;
};

}  // namespace replicheck::testing
