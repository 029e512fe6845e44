#include "format/text/formatter.h"

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "format/text/lexer.h"
#include "format/text/syntax_tree.h"

namespace pbtool {
namespace {

// A line is ended only when the next one starts, so that a comment can still be added to it.
class TextFormatter {
 public:
  TextFormatter(Buffer& out, std::string_view text)
      : out_(out),
        passed_(text.data()),
        line_break_(has_line_feeds(text) ? '\n' : '\r'),
        has_crlf_(has_crlf(text)) {}

  void format_field(const SyntaxNode& field) {
    pass_gap(field.text.data());
    const bool has_one_value = field.list == nullptr && field.has_children();
    const SyntaxNode& first = has_one_value ? *field.children().begin() : field;
    // Comments between the name and the value go above the field.
    pass_gap(has_one_value ? start_of(first) : field.list != nullptr ? field.list : field.text_end(), true);
    start_line();
    is_word(field.text[0]) ? out_.append(field.name()) : out_.append(plain_name(field));
    if (field.list != nullptr) return format_list(field);
    if (!has_one_value) return;
    if (first.kind != SyntaxNode::kMessage && field.text[0] != '!') out_.push(':');
    out_.push(' ');
    format_value(field, first);
  }

  void finish(const char* end) {
    pass_gap(end);
    if (is_line_open_) end_line();
  }

 private:
  void end_line() {
    if (has_crlf_) out_.push('\r');
    out_.push('\n');
  }

  void start_line() {
    if (is_line_open_) end_line();
    if (std::exchange(has_blank_line_, false) && !is_block_start_) end_line();
    char* at = out_.reserve(indent_ + 1);
    out_.commit(std::fill_n(at, indent_, ' '));
    is_line_open_ = true;
    is_block_start_ = false;
  }

  // Writes the comments that lie before `until`, and notes a blank line. Returns whether a line ends there.
  bool pass_gap(const char* until, bool is_inside_field = false) {
    bool has_line_ended = false;
    bool is_line_blank = false;
    for (const char* at = std::exchange(passed_, until); at < until; ++at) {
      if (*at == ' ') continue;
      if (*at == line_break_) {
        has_blank_line_ = has_blank_line_ || (is_line_blank && !is_inside_field);
        has_line_ended = is_line_blank = true;
        // Most of a large text is indentation.
        while (until - at > 4 && std::string_view(at + 1, 4) == "    ") at += 4;
        continue;
      }
      is_line_blank = is_line_blank && is_space(*at);
      if (*at != '#') continue;
      const std::string_view comment(at, std::find(at, until, line_break_));
      append_comment(comment, is_line_open_ && !has_line_ended && !is_inside_field);
      at += comment.size() - 1;
    }
    return has_line_ended;
  }

  [[gnu::noinline]] void append_comment(std::string_view comment, bool ends_line) {
    ends_line ? out_.append("  ") : start_line();
    // A carriage return would end the comment, if the text came to have only one line.
    out_.append(replaced(trim(comment), {{"\r", " "}}));
  }

  // Of a number such as "- 5", the digits.
  static const char* start_of(const SyntaxNode& value) {
    const bool has_loose_sign = value.has_pieces && value.text[0] == '-';
    return value.text.data() + (has_loose_sign ? value.text.find_last_of(" \t\n\v\f\r") + 1 : 0);
  }

  void format_value(const SyntaxNode& field, const SyntaxNode& value) {
    if (value.kind == SyntaxNode::kMessage) {
      // Only a field that goes by number needs its angle brackets, which make it a group.
      const bool is_group = is_digit(field.text[0]) && value.text[0] == '<';
      open_block(is_group ? '<' : '{');
      for (const SyntaxNode& inner : value.children()) format_field(inner);
      return close_block(value, is_group ? '>' : '}');
    }
    if (value.has_pieces && value.text[0] != '-') return format_strings(value);
    if (value.has_pieces) out_.push('-');
    out_.append({start_of(value), value.text_end()});
    passed_ = value.text_end();
  }

  // Pieces that had lines of their own keep them.
  void format_strings(const SyntaxNode& value) {
    TextLexer lexer;
    lexer.start_unchecked(value.text);
    indent_ += 2;
    while (lexer.at_string()) {
      const std::string_view piece = lexer.literal();
      if (piece.data() != value.text.data()) pass_gap(piece.data()) ? start_line() : out_.push(' ');
      out_.append(piece);
      passed_ = piece.data() + piece.size();
    }
    indent_ -= 2;
  }

  // A list of scalars keeps its rows, and stays on one line if it was on one.
  void format_list(const SyntaxNode& field) {
    const std::string_view list(field.list, field.text_end());
    bool is_block = list.find(field.has_children() ? line_break_ : '#') != std::string_view::npos;
    for (const SyntaxNode& value : field.children())
      is_block = is_block || value.kind == SyntaxNode::kMessage;
    out_.append(": ");
    is_block ? open_block('[') : out_.push('[');
    const SyntaxNode* last = nullptr;
    for (const SyntaxNode& value : field.children()) {
      const bool has_line_ended = pass_gap(start_of(value));
      if (is_block && (has_line_ended || last == nullptr || last->kind == SyntaxNode::kMessage ||
                       value.kind == SyntaxNode::kMessage)) {
        start_line();
      } else if (last != nullptr) {
        out_.push(' ');
      }
      format_value(field, value);
      if (!value.is_last_in(field)) out_.push(',');
      last = &value;
    }
    is_block ? close_block(field, ']') : out_.push(']');
    passed_ = field.text_end();
  }

  void open_block(char bracket) {
    out_.push(bracket);
    indent_ += 2;
    is_block_start_ = true;
  }

  void close_block(const SyntaxNode& node, char bracket) {
    pass_gap(node.text_end());
    indent_ -= 2;
    has_blank_line_ = false;
    start_line();
    out_.push(bracket);
  }

  Buffer& out_;
  const char* passed_;  // all comments before this have been written
  char line_break_;     // in the input
  bool has_crlf_;
  size_t indent_ = 0;
  bool is_line_open_ = false;
  bool is_block_start_ = true;
  bool has_blank_line_ = false;
};

}  // namespace

void append_formatted_text(Buffer& out, std::string_view text, const Limits& limits) {
  if (text.starts_with(kByteOrderMark)) out.append(kByteOrderMark);
  TextFormatter formatter(out, without_byte_order_mark(text));
  for_each_top_syntax(text, limits, [&](const SyntaxNode& field) { formatter.format_field(field); });
  formatter.finish(text.data() + text.size());
}

}  // namespace pbtool
