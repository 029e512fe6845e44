#include "query/path.h"

#include <algorithm>

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "format/text/lexer.h"
#include "schema/types.h"

namespace pbtool {
namespace {

constexpr std::string_view kOperatorStarts = "=<>~";

// No field has any but the first in its name, but a feature or a member of JSON may.
bool is_in_name(char c) {
  return is_word(c) || c == '$' || c == '/' || c == '-' || static_cast<signed char>(c) < 0;
}

class PathParser {
 public:
  explicit PathParser(std::string_view text) : text_(text), rest_(trim(text)) {}

  Path parse() {
    Path path;
    const char* start = rest_.data();
    if (take('@')) return {format("@{}", take_while(is_word)), {}};
    // A dot in front is how jq writes it, and a dot alone is the whole message.
    if (take('.') && (rest_.empty() || rest_[0] == '=')) return {".", {}};
    do {
      path.steps.push_back(parse_step());
    } while (take('.') || rest_.starts_with('['));
    if (path.steps.back().is_any_depth()) fail_expected("\".\" and a field name after \"**\"");
    path.text.assign(start, rest_.data());
    return path;
  }

  std::string_view rest() const { return rest_; }

  [[noreturn]] void fail_expected(std::string_view what) const {
    fail(format("invalid path {}: expected {}, found {}", quote(text_), what,
                rest_.empty() ? "its end" : describe_character(rest_)),
         R"(paths look like: spec.containers[0].image, labels["app"], node[name="act"].op, **.wall_time)");
  }

 private:
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  template <typename Belongs>
  std::string_view take_while(Belongs belongs) {
    size_t size = 0;
    while (size < rest_.size() && belongs(rest_[size])) ++size;
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Such as [pkg.name], which no subscript looks like.
  bool at_bracketed_name() const {
    const size_t close = rest_.find(']');
    if (!rest_.starts_with('[') || close == std::string_view::npos) return false;
    const std::string_view inside = rest_.substr(1, close - 1);
    return inside.find('.') != std::string_view::npos && !is_digit(inside[0]) && is_dotted_name(inside);
  }

  // One that follows another, as in JSON's rows[0][1].
  bool at_bare_subscript() const {
    if (rest_.size() < 2 || rest_[0] != '[') return false;
    return !is_letter(rest_[1]) || rest_.find_first_of(kOperatorStarts) < rest_.find(']');
  }

  // A typographic quote or dash is more likely a slip than the start of a name.
  bool is_letter_beyond_ascii() const {
    return static_cast<signed char>(rest_[0]) < 0 && !rest_.starts_with("\xE2\x80");
  }

  // Such as JSON Schema's $ref.
  bool at_dollar_name() const { return rest_.size() > 1 && rest_[0] == '$' && is_letter(rest_[1]); }

  Step parse_step() {
    Step step;
    if (rest_.starts_with("**")) {
      step.name = take_while([](char c) { return c == '*'; }).substr(0, 2);
      return step;
    }
    if (at_bare_subscript()) {
      take('[');
      parse_subscript(step);
      return step;
    }
    if (take('[')) {
      step.name = format("[{}]", take_while([](char c) { return is_word(c) || c == '.'; }));
      if (!take(']')) fail_expected("an extension's name, then \"]\"");
    } else {
      if (rest_.empty() || !(is_word(rest_[0]) || at_dollar_name() || is_letter_beyond_ascii()))
        fail_expected("a field name");
      step.name = take_while(is_in_name);
    }
    if (!at_bracketed_name() && take('[')) parse_subscript(step);
    return step;
  }

  void parse_subscript(Step& step) {
    step.has_brackets = true;
    take_while(is_space);
    if (!take('*') && !rest_.starts_with(']')) {
      step.subscript = Step::Subscript::kLiteral;
      if (!take_filter(step)) step.literal = parse_literal(take_value(false));
    }
    if (!take(']')) fail_expected("\"]\"");
  }

  bool take_filter(Step& step) {
    const size_t end = std::min(rest_.find_first_of("=<>~]"), rest_.find("!="));
    if (starts_with_quote(rest_) || end == 0 || end == std::string_view::npos || rest_[end] == ']')
      return false;
    const char* start = rest_.data();
    step.subscript = Step::Subscript::kMatching;
    step.member = trim(rest_.substr(0, end));
    rest_.remove_prefix(end);
    step.sign = take_operator(rest_);
    if (step.sign == Operator::kPresent && take('=')) step.sign = Operator::kEqual;
    step.literal = parse_operand(step.sign, take_value(step.sign == Operator::kMatches));
    step.inside = trim({start, rest_.data()});
    return true;
  }

  // An unquoted pattern may have brackets of its own.
  std::string_view take_value(bool is_pattern) {
    take_while(is_space);
    if (!starts_with_quote(rest_)) {
      int depth = 0;
      const std::string_view word = trim(take_while([&](char c) {
        depth += c == '[' && is_pattern ? 1 : c == ']' ? -1 : 0;
        return depth >= 0 && (c != '=' || is_pattern);
      }));
      if (word.empty()) fail_expected("a value");
      return word;
    }
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    const std::string_view quoted = rest_.substr(0, end + 1);
    rest_.remove_prefix(quoted.size());
    take_while(is_space);
    return quoted;
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

Path take_path(std::string_view& text) {
  PathParser parser(text);
  Path path = parser.parse();
  text = parser.rest();
  return path;
}

Path parse_path(std::string_view text) {
  PathParser parser(text);
  Path path = parser.parse();
  if (path.text == "len" && parser.rest().starts_with('('))
    fail(format("invalid path {}", quote(text)),
         "len() works only in --where, as in: --where 'len(tags) > 2'");
  if (!parser.rest().empty()) parser.fail_expected("\".\" or the end");
  return path;
}

Operator take_operator(std::string_view& text) {
  constexpr std::string_view kSigns[] = {"", "==", "!=", "<=", ">=", "<", ">", "~"};
  for (size_t index = 1; index < std::size(kSigns); ++index) {
    if (!text.starts_with(kSigns[index])) continue;
    text.remove_prefix(kSigns[index].size());
    return static_cast<Operator>(index);
  }
  return Operator::kPresent;
}

Literal parse_operand(Operator sign, std::string_view text) {
  if (sign != Operator::kMatches) return parse_literal(text);
  const bool quoted = text.size() >= 2 && starts_with_quote(text) && text.back() == text[0];
  return {std::string(quoted ? text.substr(1, text.size() - 2) : text), quoted};
}

Literal parse_literal(std::string_view text) {
  if (!starts_with_quote(text)) return {std::string(text)};
  try {
    TextLexer lexer;
    lexer.start(text);
    Literal literal = {std::string(lexer.string()), true};
    if (lexer.peek() != 0) lexer.fail_expected("nothing more");
    return literal;
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("in {}: ", text));
    throw;
  }
}

}  // namespace pbtool
