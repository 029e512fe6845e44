#include "output/record_writer.h"

#include "base/color.h"
#include "base/format.h"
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

// What is stored as JSON has no other form as text format or binary.
RecordForm::RecordForm(const RecordType& type, const Format& to, const Framing& to_framing,
                       const FormatOptions& options, bool is_part)
    : format(type.is_json_only && to.holds_unknown_fields ? &kJsonFormat : &to),
      framing(&to_framing),
      print(PrintOptions::of(options)) {
  print.shape = type.shape.get();
  if (!to.is_binary) return;
  if (type.is_json_only && framing != &kNoFraming)
    fail("this object is stored as JSON, which takes no framing");
  if (framing->attributes_for != nullptr) attributes = framing->attributes_for(type, is_part);
}

void RecordEncoder::add_message(const MessageType& type, const Value& message, std::string_view comments) {
  out_.append(form_.format->separator);
  out_.append(comments);
  wire_.clear();
  printer_->print(type, message);
  frame();
}

void RecordEncoder::add_match(const Match& match) {
  if (match.message != nullptr || match.map != nullptr) out_.append(form_.format->separator);
  wire_.clear();
  match.print(*printer_);
  frame();
}

void RecordEncoder::frame() {
  if (form_.format->is_binary) add_bytes(wire_.view());
}

RecordWriter::RecordWriter(const std::string& path, const Format& to, const Compression* compression,
                           std::string_view color, Progress* progress)
    : output_(path, compression, to.encoding), separator_(to.separator), progress_(progress) {
  const bool is_terminal = file().is_terminal();
  if (to.is_binary) {
    if (is_terminal && to.encoding == nullptr)
      fail("binary is not written to a terminal", "redirect it, or give -o FILE, or see it with --to hex");
  } else if (to.is_table) {
    if (is_terminal) output_.stack(std::make_unique<PrintableSink>(output_.top()));
  } else if (wants_color(color, is_terminal)) {
    output_.stack(highlighting_sink(output_.top()));
  }
}

void RecordWriter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (!std::exchange(has_started_, true) && bytes.starts_with(separator_))
    bytes.remove_prefix(separator_.size());
  written_ += bytes.size();
  if (progress_ != nullptr) progress_->bytes_written = written_;
  held_ ? held_->append(bytes) : pass_on(bytes);
}

void RecordWriter::pass_on(std::string_view bytes) {
  has_crlf_ ? output_.write(replaced(bytes, {{"\n", "\r\n"}})) : output_.write(bytes);
}

void RecordWriter::finish() {
  if (held_) pass_on(held_->view());
  if (is_stream_ && has_started_ && written_ == 0) pass_on(kLoneEmptyRecord);
  output_.finish();
}

}  // namespace pbtool
