// Lets splices change text format. The text is read into wire bytes that have one field for each value that
// it spells, in its order, and splices on those bytes are then traced back to the text.
#pragma once

#include "edit/field_parser.h"
#include "edit/splice.h"
#include "format/text/syntax_edits.h"
#include "message/reader.h"

namespace pbtool {

class TextDocument {
 public:
  TextDocument(const Schema& schema, const ParseOptions& options);

  // The text must be valid for the type, and outlive the use of the result.
  std::string_view read(const MessageType& type, std::string_view text);

  // What becomes of a field that is set to a zero which means the same as nothing.
  enum class Zeros : bool { kAreSpelled, kStayOnlyForComments };

  // The text with the splices, which point into what read() gave.
  std::string changed(Splices& splices, Zeros zeros);

 private:
  // What a node has become on the wire.
  struct Encoding {
    size_t size = 0;
    uint32_t number = 0;
    const MessageType* type = nullptr;  // of a message
  };
  struct ValueSlot;

  Encoding& encoding_of(const SyntaxNode& node) {
    return encodings_[static_cast<size_t>(&node - tree_.data())];
  }
  void encode_message(const SyntaxNode& message, const MessageType& type);
  void encode_value(const std::string& name, const Field* field, const MessageType& type,
                    const SyntaxNode& value);

  void change_message(const SyntaxNode& message, std::string_view level, std::span<const Splice>& splices);
  std::vector<ValueSlot> slots_of(const SyntaxNode& message, std::string_view level);
  void add_fields(const SyntaxNode& message, std::vector<ValueSlot>& slots, size_t before,
                  const Splice& insertion);
  bool change_field(const MessageType& type, std::span<ValueSlot> slots);
  std::vector<NewField> spelled(const MessageType& type, std::string_view fields);
  std::string printed(const MessageType& type, std::string_view message);

  Limits limits_;
  Warnings unread_;
  Reader reader_;
  Buffer text_out_;
  std::unique_ptr<Printer> printer_;
  FieldParser parser_;
  std::string_view text_;
  SyntaxTree tree_;
  std::vector<Encoding> encodings_;
  Buffer wire_;
  std::optional<SyntaxEdits> edits_;
  Zeros zeros_ = Zeros::kAreSpelled;
};

}  // namespace pbtool
