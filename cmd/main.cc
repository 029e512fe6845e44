#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <pthread.h>
#include <algorithm>
#include <csignal>
#include <new>
#include <string_view>

#include "command.h"
#include "console.h"
#include "io/input.h"
#include "io/output.h"

namespace pbtool {
namespace {

void on_termination(int signal_number) {
  remove_unfinished_output();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

// Touching a mapped page that the file no longer has raises SIGBUS.
void on_lost_page(int /*signal_number*/) {
  remove_unfinished_output();
  for (const std::string_view part :
       {std::string_view("pbtool: error: "), kLostPages, std::string_view("\n")}) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, part.data(), part.size());
  }
  _exit(static_cast<int>(Outcome::kTrouble));
}

void handle_signals() {
  // With these ignored, the write fails and is dealt with like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGBUS, on_lost_page);
  for (const int signal_number : {SIGHUP, SIGINT, SIGTERM}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal_number, on_termination) == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
}

// A file opened later would take the place of a closed standard stream: warnings would go into -o, and "-"
// would read an earlier input. What stands in is open the wrong way, so that using it still fails.
void fill_closed_streams() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// Comparing takes several calls for each level of nesting, and --max-depth allows thousands of levels.
void allow_deep_stack() {
  constexpr rlim_t kWanted = rlim_t{64} << 20;
#ifdef __GLIBC__
  // Other threads go by the limit that the program started with.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kWanted);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
#endif
  rlimit stack = {};
  if (getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur >= kWanted) return;
  stack.rlim_cur = std::min(kWanted, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
}

int report_trouble(const Diagnostic& diagnostic) {
  Console::get().report(Severity::kError, diagnostic);
  return static_cast<int>(Outcome::kTrouble);
}

}  // namespace

Command root_command() {
  return {.name = "pbtool",
          .summary = "Decode, encode, edit, compare and explore protobuf data",
          .examples = {{"TensorFlow's, Kubernetes' and other types are built in", "pbtool saved_model.pb"},
                       {"Any other loads at run time",
                        "pbtool encode -s shop.proto -t Order order.json -o order.binpb"},
                       {"Streams go on to jq", "pbtool train.tfrecord.gz --to json --limit 5 | jq ."},
                       {"Which release is this?", "pbtool --version"}},
          .subcommands = {decode_command, encode_command, convert_command, edit_command, fmt_command,
                          diff_command, check_command, inspect_command, guess_command, stats_command,
                          summary_command, plot_command, schema_command, completions_command, man_command},
          .implied_subcommand = decode_command};
}

}  // namespace pbtool

int main(int argc, char** argv) {
  using namespace pbtool;
  fill_closed_streams();
  handle_signals();
  allow_deep_stack();
  try {
    return static_cast<int>(run_command_line(root_command(), argc, argv));
  } catch (const ClosedPipe&) {
    return static_cast<int>(Outcome::kFine);
  } catch (const Error& error) {
    return report_trouble(error.diagnostic());
  } catch (const std::bad_alloc&) {
    return report_trouble(
        {.cause = "out of memory", .remedy = "--max-size bounds what is buffered, and -j 1 uses the least"});
  } catch (const std::exception& error) {
    return report_trouble({.cause = error.what()});
  }
}
