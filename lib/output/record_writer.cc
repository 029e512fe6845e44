#include "output/record_writer.h"

#include "base/color.h"
#include "base/format.h"
#include "base/quote.h"
#include "ecosystem/ecosystem.h"
#include "format/highlight.h"
#include "format/text/splitter.h"

namespace pbtool {
namespace {

// CSV and a bare value have no escapes of their own, so on a terminal they get ours.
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
    : asked(&to),
      format(type.is_json_only && to.holds_unknown_fields ? &kJsonFormat : &to),
      framing(&to_framing),
      print(PrintOptions::of(options)) {
  print.shape = type.shape.get();
  if (!to.is_binary) return;
  if (type.ecosystem != nullptr && type.ecosystem->check_binary_output != nullptr)
    type.ecosystem->check_binary_output(type);
  if (type.is_json_only && framing != &kNoFraming && !framing->holds_many)
    fail("this object is stored as JSON, which takes no envelope",
         pbtool::format("if its kind has a schema, `pbtool encode --framing {}` makes one", framing->name));
  if (framing->holds_many && !is_part) wrapping = type.wrapping;
  const Framing& labelled = wrapping != nullptr ? *wrapping : *framing;
  if (labelled.attributes_for != nullptr) attributes = labelled.attributes_for(type, is_part);
}

RecordEncoder::RecordEncoder(const RecordForm& form, Reader& reader, Buffer& out) : form_(form), out_(out) {
  if (form.origins.empty()) {
    printer_ = form.format->printer(reader, form.asked->is_binary ? wire_ : out, form.print);
    return;
  }
  auto printer =
      std::make_unique<OriginPrinter>(form.origins, *form.asked, *form.format, reader, out, form.print);
  origins_ = printer.get();
  printer_ = std::move(printer);
}

void RecordEncoder::add_bytes(std::string_view wire) {
  wrapped_.clear();
  if (form_.wrapping != nullptr) form_.wrapping->append(wrapped_, wire, form_.attributes);
  form_.framing->append(out_, form_.wrapping != nullptr ? wrapped_.view() : wire, form_.attributes);
}

void RecordEncoder::add_message(const MessageType& type, const Value& message, std::string_view comments) {
  out_.append(form_.format->separator);
  out_.append(comments);
  wire_.clear();
  printer_->print(type, message);
  frame();
}

void RecordEncoder::add_match(const Match& match) {
  // In YAML, a value with its origin is a document too.
  const bool is_document = origins_ != nullptr && form_.format->from_json != nullptr;
  if (match.message != nullptr || match.map != nullptr || is_document) out_.append(form_.format->separator);
  wire_.clear();
  match.print(*printer_);
  frame();
}

void RecordEncoder::frame() {
  if (form_.asked->is_binary) add_bytes(wire_.view());
}

RecordWriter::RecordWriter(const std::string& path, const Format& to, const Compression* compression,
                           std::string_view color, Progress* progress)
    : output_(path, compression), encoding_(to.encoding), separator_(to.separator), progress_(progress) {
  const bool is_terminal = file().is_terminal();
  if (to.is_binary) {
    if (is_terminal && to.encoding == nullptr)
      fail("binary is not written to a terminal", "redirect it, or give -o FILE, or see it with --to hex");
  } else if (to.is_table || to.is_verbatim) {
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
  if (encoding_ != nullptr) output_.stack(std::exchange(encoding_, nullptr)->encoder(output_.top()));
  if (inner_compression_ != nullptr)
    output_.stack(compressing_sink(output_.top(), *std::exchange(inner_compression_, nullptr)));
  has_crlf_ ? output_.write(replaced(bytes, {{"\n", "\r\n"}})) : output_.write(bytes);
}

void RecordWriter::finish() {
  if (held_ || encoding_ != nullptr) pass_on(held_ ? held_->view() : "");
  if (is_stream_ && has_started_ && written_ == 0) pass_on(kLoneEmptyRecord);
  output_.finish();
}

}  // namespace pbtool
