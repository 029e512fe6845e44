// Runs the built binary as a person would: from bash, in a folder of its own.
#pragma once

#include <string>
#include <string_view>

#include "support/codec.h"

namespace pbtool::test {

// A kinds3.Item.
inline const std::string kBolt = wire("0a 04 'bolt' 10 ac 02");
inline const std::string kBoltText = "name: \"bolt\"\ncount: 300\n";
inline const std::string kBoltJson = "{\"name\":\"bolt\",\"count\":300}\n";

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

// In a script, `pbtool` and `protoc` are the ones that were built and built with, $SCHEMAS is tests/schemas,
// and $ITEM and $ALL name the types kinds3.Item and kinds3.All with their schema.
class Shell {
 public:
  Shell();
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell();

  void write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const;

  // A crash or a hang anywhere in the script fails the test, whatever the caller goes on to check.
  Ran run(const std::string& script, std::string_view input = {}) const;

  // The output of a script that must succeed with nothing on standard error.
  std::string out(const std::string& script, std::string_view input = {}) const;

  // The standard error of a script that must exit with 2.
  std::string err(const std::string& script, std::string_view input = {}) const;

  // The standard error of a script that must succeed, but not in silence.
  std::string warning(const std::string& script, std::string_view input = {}) const;

  // The output of a script that must exit with 1, as diff does for different inputs.
  std::string differences(const std::string& script, std::string_view input = {}) const;
  // What a command shows on a terminal.
  std::string on_terminal(const std::string& command) const;

 private:
  std::string root_;
};

}  // namespace pbtool::test
