#include "pipeline/destination.h"

#include "base/color.h"
#include "base/quote.h"
#include "format/highlight.h"
#include "format/text/splitter.h"

namespace pbtool {
namespace {

// CSV has no escapes of its own, so on a terminal it gets ours.
class PrintableSink final : public Sink {
 public:
  explicit PrintableSink(Sink& out) : out_(out) {}
  void write(std::string_view bytes) override { out_.write(printable(bytes)); }
  void finish() override { out_.finish(); }

 private:
  Sink& out_;
};

}  // namespace

Destination::Destination(const ConvertSettings& settings, const Format& to, Progress& progress)
    : output_(settings.output, compression_for_output(settings.output), settings.count ? nullptr : to.armor),
      separator_(to.separator),
      progress_(progress) {
  if (settings.count || to.armor != nullptr) return;
  if (to.is_binary) {
    if (is_terminal())
      fail("binary is not written to a terminal", "redirect it, or give -o FILE, or see it with --to hex");
  } else if (&to == &kCsvFormat) {
    if (is_terminal()) output_.stack(std::make_unique<PrintableSink>(output_.top()));
  } else if (wants_color(settings.color, is_terminal())) {
    output_.stack(highlighting_sink(output_.top()));
  }
}

void Destination::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (!started_ && bytes.starts_with(separator_)) bytes.remove_prefix(separator_.size());
  started_ = true;
  written_ += bytes.size();
  progress_.bytes_written = written_;
  output_.write(bytes);
}

void Destination::finish() {
  if (is_stream_ && started_ && written_ == 0) output_.write(kLoneEmptyRecord);
  output_.finish();
}

}  // namespace pbtool
