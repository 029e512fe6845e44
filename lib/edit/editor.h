// Applies a list of edits to messages of one type, as wire bytes or as text format. It serves one thread.
#pragma once

#include <deque>

#include "edit/operation.h"
#include "edit/text_document.h"
#include "framing/record.h"
#include "query/expansion.h"

namespace pbtool {

class Editor {
 public:
  // `as` has PATH=TYPE for bytes that paths may lead through. An edit whose path fits no field is noted in
  // misfits(), and does nothing. One whose value does not fit is thrown.
  Editor(const std::vector<Edit>& edits, const std::vector<std::string>& as, const RecordType& type,
         const Limits& limits, bool ignore_unknown = false);

  // By the index of the edit.
  const std::map<size_t, Error>& misfits() const { return misfits_; }
  std::vector<size_t> matched_edits() const;
  Warnings& warnings() { return warnings_; }

  // The message must be valid. Each returns nothing if the edits leave it as it is. The result lasts until
  // the next call.
  std::optional<std::string_view> edit_wire(std::string_view wire);
  std::optional<std::string_view> edit_text(std::string_view text);

 private:
  Splices splices_for(Operation& operation, std::string_view wire);
  std::string canonical(std::string_view wire);
  void warn_of_missing_fields(std::string_view wire);

  const MessageType& type_;
  ParseOptions text_options_;
  Warnings warnings_;
  Warnings unread_;
  Reader reader_;
  Tree tree_;
  FieldParser parser_;
  std::optional<Expansion> expansion_;
  std::deque<Operation> operations_;
  std::map<size_t, Error> misfits_;
  bool has_touched_required_ = false;
  Buffer wire_;
  Buffer next_wire_;
  std::string text_;
  std::optional<TextDocument> document_;
};

// The warning for an edit that has done nothing in a whole run.
Diagnostic matched_nothing(const Edit& edit);

}  // namespace pbtool
