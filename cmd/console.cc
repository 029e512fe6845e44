#include "console.h"

#include <unistd.h>

#include <cstdio>
#include <ctime>

#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"

namespace pbtool {
namespace {

void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::string progress_text(const Progress& progress) {
  const uint64_t read = progress.bytes_read;
  const uint64_t total = progress.bytes_to_read;
  std::string text = format("read {}", size_text(read));
  if (total != 0 && read != 0)
    text += format(" of {} ({}%)", size_text(total), std::min<uint64_t>(100, read * 100 / total));
  if (progress.records > 1) text += format(", {}", count_of(progress.records, "record"));
  if (progress.bytes_written != 0) text += format(", wrote {}", size_text(progress.bytes_written));
  return text;
}

}  // namespace

Console& Console::get() {
  static Console console;
  return console;
}

void Console::report(Severity severity, const Diagnostic& diagnostic) {
  if (is_quiet && severity != Severity::kError) return;
  const bool has_color = wants_color(color, isatty(STDERR_FILENO) != 0);
  const auto label = [has_color](Color hue, std::string_view word) {
    return has_color ? colored(hue, word) : std::string(word);
  };
  const std::string heading = severity == Severity::kError     ? label(Color::kRed, "error:")
                              : severity == Severity::kWarning ? label(Color::kYellow, "warning:")
                                                               : label(Color::kCyan, "note:");
  std::string text = format("pbtool: {} {}\n", heading, printable(diagnostic.summary()));
  if (!diagnostic.remedy.empty())
    text += format("  {} {}\n", label(Color::kCyan, "hint:"), printable(diagnostic.remedy));
  const std::lock_guard lock(mutex_);
  erase_progress();
  print(text);
}

void Console::make_way() {
  const std::lock_guard lock(mutex_);
  erase_progress();
}

void Console::erase_progress() {
  if (shows_progress_) print("\x1b[K");
  shows_progress_ = false;
}

Console::ProgressLine::ProgressLine(Console& console, bool wanted) : console_(console) {
  if (wanted && !console.is_quiet && isatty(STDERR_FILENO) != 0)
    thread_ = std::thread([this] { keep_drawing(); });
}

Console::ProgressLine::~ProgressLine() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(console_.mutex_);
    done_ = true;
    console_.erase_progress();
  }
  done_changed_.notify_one();
  thread_.join();
}

// The cursor is left at the start of the line, so that whatever comes next writes over it. The line is taken
// away while nothing is read, written or worked out, as when a pager has the terminal's attention.
void Console::ProgressLine::keep_drawing() {
  using std::chrono::milliseconds;
  constexpr milliseconds kTick(200);
  constexpr int kTicksPerSecond = 5;
  std::unique_lock lock(console_.mutex_);
  std::string last_text;
  std::clock_t last_work = 0;
  for (int tick = 1; !done_changed_.wait_for(lock, kTick, [this] { return done_; }); ++tick) {
    const std::string text = progress_text(console_.progress);
    const std::clock_t work = std::clock();
    const bool moves = text != last_text || work - last_work > CLOCKS_PER_SEC / 50;
    console_.erase_progress();
    if (moves && tick >= kTicksPerSecond) {
      print(format("pbtool: {} s, {}\r", tick / kTicksPerSecond, text));
      console_.shows_progress_ = true;
    }
    last_text = text;
    last_work = work;
  }
}

}  // namespace pbtool
