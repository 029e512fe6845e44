// Changes to the nodes of a SyntaxTree that leave the rest of its text as it is. What is new follows the
// layout around it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "format/text/syntax_tree.h"

namespace pbtool {

// A field as decode prints it. The value of a message has several lines.
struct NewField {
  uint32_t number;
  std::string name;
  std::string value;
  bool has_colon;
};

class SyntaxEdits {
 public:
  explicit SyntaxEdits(const SyntaxNode& root);

  void replace_value(const SyntaxNode& value, const NewField& with);
  void replace_field(const SyntaxNode& field, const NewField& with);

  // They are fields of one message, in order. One that has its lines to itself takes them along, with the
  // comment at their end.
  void remove_fields(std::span<const SyntaxNode* const> fields) { remove(fields); }

  // `is_alike` says that the new fields are of the same kind as their neighbour, and so follow its style.
  void insert_after(const SyntaxNode& field, std::span<const NewField> fields, bool is_alike);
  void insert_before(const SyntaxNode& field, std::span<const NewField> fields, bool is_alike);
  void fill_message(const SyntaxNode& empty, std::span<const NewField> fields);

  struct ListElement {
    const SyntaxNode* value;
    bool is_removed;
    std::vector<NewField> followers;
  };
  // `elements` has all of the list's, and unless there are none, one of them stays.
  void change_list(const SyntaxNode& field, std::vector<NewField> first, std::vector<ListElement> elements);

  bool has_comment_after(const SyntaxNode& field) const;

  std::string result();

 private:
  struct Change {
    const char* begin;
    const char* end;
    std::string text;
  };

  void remove(std::span<const SyntaxNode* const> nodes);
  void remove_range(const char* begin, const char* end);
  void insert(const char* at, std::string text) { changes_.push_back({at, at, std::move(text)}); }
  void insert_lines(const char* at, std::span<const std::string> items, std::string_view indentation,
                    bool is_flat);
  void insert_items_after(const SyntaxNode& node, std::span<const std::string> items, bool is_flat);
  void insert_items_before(const SyntaxNode& node, std::span<const std::string> items, bool is_flat);
  std::string laid_out(std::string_view text, std::string_view indentation, bool is_flat) const;

  bool is_one_line(const SyntaxNode& node) const {
    return node.text.find(line_break_) == std::string_view::npos;
  }
  const char* line_start(const char* at) const;
  std::string_view indentation_at(const char* at) const;
  bool starts_line(const char* at) const { return line_start(at) + indentation_at(at).size() == at; }
  const char* skip_blanks(const char* at) const;
  // The start of the next line, if only blanks and a comment lie before it. Otherwise nullptr.
  const char* next_line(const char* at) const;

  const SyntaxNode& root_;
  const char* begin_;
  const char* end_;
  std::string_view line_end_;
  char line_break_;
  std::string_view indent_step_ = "  ";
  std::vector<Change> changes_;
};

}  // namespace pbtool
