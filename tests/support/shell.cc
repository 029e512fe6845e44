#include "support/shell.h"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "base/format.h"
#include "io/input.h"
#include "io/output.h"

namespace pbtool::test {

namespace fs = std::filesystem;

Shell::Shell() : root_(fs::temp_directory_path() / "pbtool-test-XXXXXX") {
  REQUIRE(mkdtemp(root_.data()) != nullptr);
  fs::create_directory(root_ + "/work");
  fs::create_directory(root_ + "/bin");
  fs::create_symlink(PBTOOL_BINARY, root_ + "/bin/pbtool");
  fs::create_symlink(source_path("tests/schemas"), root_ + "/schemas");
}

Shell::~Shell() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Shell::write(const std::string& name, std::string_view bytes) const {
  const fs::path path = fs::path(root_) / "work" / name;
  fs::create_directories(path.parent_path());
  write_file(path, bytes);
}

std::string Shell::read(const std::string& name) const {
  return read_file(format("{}/work/{}", root_, name));
}

Ran Shell::run(const std::string& script, std::string_view input) const {
  write("../in", input);
  write("../script",
        format("set -eo pipefail\n"
               "unset PBTOOL_SCHEMA NO_COLOR GITHUB_ACTIONS COLUMNS\n"
               "export TERM=xterm PATH={0}/bin:$PATH SCHEMAS={0}/schemas\n"
               "ITEM=\"-s $SCHEMAS/kinds3.proto -t Item\" ALL=\"-s $SCHEMAS/kinds3.proto -t All\"\n"
               "protoc() {{ '{1}' \"$@\"; }}\n"
               "{2}\n",
               root_, PBTOOL_PROTOC, script));
  // The input comes through a pipe, as most does. The time-out turns a hang into a failure.
  const std::string command =
      format("cd {}/work && cat ../in | timeout 240 bash ../script >../out 2>../err", root_);
  const int status = std::system(command.c_str());
  Ran ran = {WEXITSTATUS(status), read("../out"), read("../err")};
  // The status may be lost in a pipe or after ||, and a sanitizer's could pass for a difference. What bash
  // and the sanitizers print is not.
  INFO(script, "\n", ran.err);
  CHECK(ran.status <= 2);
  for (const char* sign : {"Sanitizer", "runtime error:", "Segmentation fault", "Aborted",
                           "Illegal instruction", "Bus error", "terminate called"})
    CHECK(ran.err.find(sign) == std::string::npos);
  return ran;
}

std::string Shell::out(const std::string& script, std::string_view input) const {
  const Ran ran = run(script, input);
  INFO(script);
  CHECK(ran.err == std::string());
  CHECK(ran.status == 0);
  return ran.out;
}

std::string Shell::err(const std::string& script, std::string_view input) const {
  const Ran ran = run(script, input);
  INFO(script, "\n", ran.err);
  CHECK(ran.status == 2);
  return ran.err;
}

std::string Shell::warning(const std::string& script, std::string_view input) const {
  const Ran ran = run(script, input);
  INFO(script, "\n", ran.err);
  CHECK(ran.status == 0);
  CHECK(!ran.err.empty());
  return ran.err;
}

std::string Shell::differences(const std::string& script, std::string_view input) const {
  const Ran ran = run(script, input);
  INFO(script, "\n", ran.err);
  CHECK(ran.status == 1);
  return ran.out;
}
std::string Shell::on_terminal(const std::string& command) const {
  write("../command", command);
  return run("export ITEM; script -qec 'bash ../command' /dev/null </dev/null").out;
}

}  // namespace pbtool::test
