// The one way in which records are written, by every command and by the installed interface. On any thread, a
// RecordEncoder spells a message in an output's format and framing. A RecordWriter takes the result to its
// file.
#pragma once

#include <memory>
#include <optional>

#include "format/formats.h"
#include "io/layered_output.h"
#include "output/origin_printer.h"
#include "query/compiled_path.h"

namespace pbtool {

// How the records of one type are written.
struct RecordForm {
  // With `is_part`, it is values out of the records that are written. Throws if the framing's header cannot
  // be made.
  RecordForm(const RecordType& type, const Format& to, const Framing& to_framing,
             const FormatOptions& options, bool is_part = false);

  const Format* asked;   // for the output as a whole
  const Format* format;  // for these records
  const Framing* framing;
  const Framing* wrapping = nullptr;  // around each record, inside its frame
  Attributes attributes;
  PrintOptions print;
  std::vector<const OriginPath*> origins = {};  // to print beside each
};

class RecordEncoder {
 public:
  // Output is appended to `out`, with the format's separator before each message.
  RecordEncoder(const RecordForm& form, Reader& reader, Buffer& out);

  const RecordForm& form() const { return form_; }

  // If the form has origins, call this before each record. It returns the printer that adds them.
  OriginPrinter* start(const Record& record) {
    if (origins_ != nullptr) origins_->start(record);
    return origins_;
  }

  // `comments` go between the separator and the message.
  void add_message(const MessageType& type, const Value& message, std::string_view comments = {});
  void add_match(const Match& match);

  // For a binary form, a message whose bytes are to stay as they are.
  void add_bytes(std::string_view wire);

 private:
  void frame();

  RecordForm form_;
  Buffer& out_;
  Buffer wire_;  // a binary message on its way into a frame
  Buffer wrapped_;
  std::unique_ptr<Printer> printer_;
  OriginPrinter* origins_ = nullptr;  // the same, if it is one
};

// The file appears only at finish(). The separator that starts the very first message is dropped.
class RecordWriter final : public Sink {
 public:
  // `color` is the value of --color. Throws if binary would go to a terminal.
  RecordWriter(const std::string& path, const Format& to, const Compression* compression,
               std::string_view color = "never", Progress* progress = nullptr);

  const Output& file() const { return output_.file(); }
  bool has_output() const { return written_ != 0; }

  // Says that the output is a stream, so that one empty record must not look like none.
  void expect_stream() { is_stream_ = !separator_.empty(); }
  // Call this before writing in a framing that may spell its own records, as lines do.
  void use(const Framing& framing) {
    if (framing.encoding != nullptr) encoding_ = nullptr;
  }

  void end_lines_with_crlf() { has_crlf_ = true; }

  // For hex or base64 of compressed bytes. It may be nullptr.
  void compress_before_encoding(const Compression* compression) { inner_compression_ = compression; }

  // Holds everything back until finish(), for an unframed message that a second one would make an error.
  void hold() {
    if (!held_) held_.emplace();
  }

  // For what stands before the records, such as comments.
  void write_header(std::string_view text) { pass_on(text); }

  void write(std::string_view bytes) override;
  void flush() override { output_.flush(); }
  void finish() override;

 private:
  void pass_on(std::string_view bytes);

  LayeredOutput output_;
  const TextEncoding* encoding_;  // until its layer is added, with the first bytes
  const Compression* inner_compression_ = nullptr;
  std::string_view separator_;
  Progress* progress_;
  std::optional<Buffer> held_;
  uint64_t written_ = 0;
  bool has_started_ = false;
  bool is_stream_ = false;
  bool has_crlf_ = false;
};

}  // namespace pbtool
