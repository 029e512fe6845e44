// Standard error: notes, warnings, errors and, on a terminal, the progress of long work.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "base/warnings.h"
#include "pbtool/diagnostic.h"

namespace pbtool {

class Console final : public Reporter {
 public:
  // The one for this process, so that an error which ends it is coloured as the options said.
  static Console& get();

  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override = default;

  std::string color = "auto";

  void report(Severity severity, const Diagnostic& diagnostic) override;
  void make_way() override;

  // While it lives, work that takes more than a second shows a line of progress.
  class ProgressLine {
   public:
    ProgressLine(Console& console, bool wanted);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

   private:
    void keep_drawing();

    Console& console_;
    std::condition_variable done_changed_;
    bool done_ = false;
    std::thread thread_;
  };

 private:
  Console() = default;
  void erase_progress();

  std::mutex mutex_;
  bool shows_progress_ = false;
};

}  // namespace pbtool
