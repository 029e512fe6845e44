#include "schema/source/edition_text.h"

#include <algorithm>

#include "base/format.h"

namespace pbtool {
namespace {

using Tokenizer = pb::io::Tokenizer;

// The parser reports these, with its own context.
class IgnoredErrors final : public pb::io::ErrorCollector {
 public:
  void PBTOOL_ON_ERROR(int /*line*/, int /*column*/, ErrorText /*message*/) override {}
};

struct Token {
  Tokenizer::TokenType type = Tokenizer::TYPE_END;
  std::string text;
  SourcePosition position;
  size_t offset = 0;

  bool is_word() const { return type == Tokenizer::TYPE_IDENTIFIER; }
};

// Moves forward through a text, counting lines and columns as the tokenizer does.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text) {}

  size_t offset_of(SourcePosition wanted) {
    constexpr int kTabWidth = 8;
    for (; offset_ < text_.size() && at_ < wanted; ++offset_) {
      if (text_[offset_] != '\n') {
        at_.column += text_[offset_] == '\t' ? kTabWidth - at_.column % kTabWidth : 1;
      } else if (at_.line < wanted.line) {
        at_ = {at_.line + 1, 0};
      } else {
        break;
      }
    }
    return offset_;
  }

 private:
  std::string_view text_;
  size_t offset_ = 0;
  SourcePosition at_ = {0, 0};
};

std::vector<Token> tokens_of(const std::string& text) {
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  IgnoredErrors errors;
  Tokenizer tokenizer(&stream, &errors);
  std::vector<Token> tokens;
  for (Locator locator(text); tokenizer.Next();) {
    const Tokenizer::Token& token = tokenizer.current();
    const SourcePosition position = {token.line, token.column};
    tokens.push_back({token.type, token.text, position, locator.offset_of(position)});
  }
  return tokens;
}

std::string string_value(const Token& token) {
  std::string value;
  if (token.type == Tokenizer::TYPE_STRING) Tokenizer::ParseString(token.text, &value);
  return value;
}

// Never below zero, since the parser goes on after a bracket that closes nothing.
int depth_after(const Token& token, int depth, std::string_view open, std::string_view close) {
  return token.text == open ? depth + 1 : token.text == close ? std::max(depth - 1, 0) : depth;
}

class Rewriter {
 public:
  explicit Rewriter(ParsedFile& file) : file_(file), tokens_(tokens_of(file.text)) {}

  Rewritten run() {
    if (at(0).text == "edition") rewrite_edition();
    if (at(0).text == "syntax" && string_value(at(2)) == "proto3") file_.edition = Edition::kProto3;
    // Without one, libprotobuf logs a complaint of its own.
    if (at(0).text != "edition" && at(0).text != "syntax") {
      result_.text = "syntax = \"proto2\";\n";
      file_.lines_added = 1;
    }
    int braces = 0;
    int angles = 0;  // which may stand for braces in an option's value
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const std::string& before = i == 0 ? ";" : at(i - 1).text;
      if (before == ";" || before == "{" || before == "}") rewrite_statement(i, braces);
      braces = depth_after(at(i), braces, "{", "}");
      angles = depth_after(at(i), angles, "<", ">");
      if (std::max(braces, angles) > kDeepest)
        refuse(i, format("this is nested more than {} deep", kDeepest));
    }
    result_.text.append(file_.text, copied_);
    return std::move(result_);
  }

 private:
  static constexpr int kDeepest = 30;  // libprotobuf's own limit on nested messages is just above

  const Token& at(size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

  [[noreturn]] void refuse(size_t index, std::string cause, std::string remedy = {}) const {
    throw Error(file_.diagnostic(at(index).position, std::move(cause), std::move(remedy)));
  }

  // In order of index.
  void replace(size_t index, std::string text) {
    const Token& token = at(index);
    if (text.size() < token.text.size()) text.resize(token.text.size(), ' ');
    result_.text.append(file_.text, copied_, token.offset - copied_).append(text);
    copied_ = token.offset + token.text.size();
  }

  void rewrite_edition() {
    const std::string edition = string_value(at(2));
    if (at(1).text != "=" || (edition != "2023" && edition != "2024")) {
      refuse(0, format("pbtool does not know the edition {}", at(2).text),
             R"(editions "2023" and "2024" are supported)");
    }
    file_.edition = edition == "2023" ? Edition::k2023 : Edition::k2024;
    replace(0, "syntax");
    replace(2, "\"proto3\"");
  }

  void rewrite_statement(size_t start, int depth) {
    const std::string& first = at(start).text;
    if (first == "import" && depth == 0) return rewrite_import(start);
    if (file_.edition < Edition::k2023) return;
    const bool declares_type =
        (at(start + 1).text == "message" || at(start + 1).text == "enum") && at(start + 2).is_word();
    if ((first == "export" || first == "local") && declares_type) {
      if (file_.edition < Edition::k2024) refuse(start, format("`{}` needs edition 2024", first));
      result_.visibility[at(start + 2).position] = first == "export" ? kVisibilityExport : kVisibilityLocal;
      replace(start, "");
    }
    if (first == "reserved" && at(start + 1).type == Tokenizer::TYPE_STRING) {
      refuse(start + 1, "in editions, reserved names are written without quotes");
    }
    if (first == "reserved" && at(start + 2).text != "=") {
      for (size_t i = start + 1; at(i).is_word(); i += 2) {
        replace(i, format("\"{}\"", at(i).text));
        if (at(i + 1).text != ",") break;
      }
    }
    if ((first == "optional" || first == "required") &&
        (at(start + 1).is_word() || at(start + 1).text == ".") && at(start + 2).text != "=") {
      refuse(start, format("editions have no label `{}`", first),
             "presence is set with features.field_presence");
    }
  }

  void rewrite_import(size_t start) {
    const bool has_modifier = at(start + 1).is_word();
    file_.import_positions[string_value(at(start + (has_modifier ? 2 : 1)))] = at(start).position;
    if (at(start + 1).text != "option") return;
    if (file_.edition < Edition::k2024) refuse(start + 1, "`import option` needs edition 2024");
    replace(start + 1, "");
  }

  ParsedFile& file_;
  std::vector<Token> tokens_;
  Token end_;
  Rewritten result_;
  size_t copied_ = 0;
};

}  // namespace

Rewritten rewrite_for_parser(ParsedFile& file) { return Rewriter(file).run(); }

size_t offset_of(std::string_view text, SourcePosition position) { return Locator(text).offset_of(position); }

}  // namespace pbtool
