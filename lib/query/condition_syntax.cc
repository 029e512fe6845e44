#include "query/condition_syntax.h"

#include "base/error.h"
#include "base/format.h"

namespace pbtool {
namespace {

constexpr std::string_view kOr = "||";

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  if (is_there) text = trim(text.substr(prefix.size()));
  return is_there;
}

bool ends_test(std::string_view rest) { return trim(rest).empty() || trim(rest).starts_with(kOr); }

// An unquoted value may be any text, so the habits of other languages would be compared with in silence.
void refuse_slips(std::string_view value) {
  constexpr const char* kOrQuote = "; quote the value if it is meant as text";
  if (value.find_first_of("=<>~") == 0)
    fail("there is no such operator", format("they are == != < <= > >= ~{}", kOrQuote));
  for (const char* joiner : {"&&", " and ", " or "}) {
    if (lower_case(value).find(joiner) == std::string::npos) continue;
    fail("a condition is one comparison, or several with || between them",
         format("repeat --where to require several{}", kOrQuote));
  }
}

// Inside quotes, || is part of the value.
std::string_view take_value(std::string_view& rest) {
  size_t end = std::min(rest.find(kOr), rest.size());
  if (starts_with_quote(rest)) {
    for (end = 1; end < rest.size() && !(rest[end] == rest[0] && ends_test(rest.substr(end + 1)));)
      end += rest[end] == '\\' ? 2 : 1;
    end = std::min(end + 1, rest.size());
  }
  const std::string_view value = trim(rest.substr(0, end));
  rest.remove_prefix(end);
  return value;
}

void take_comparison(Test& test, std::string_view& rest) {
  const std::string_view start = rest;
  test.sign = take_operator(rest);
  if (test.sign == Operator::kPresent) fail("expected one of == != < <= > >= ~ after the path");
  const std::string_view sign = start.substr(0, start.size() - rest.size());
  rest = trim(rest);
  const std::string_view value = take_value(rest);
  if (value.empty()) fail(format("expected a value after {}", sign), R"(the empty string is "")");
  if (!starts_with_quote(value)) refuse_slips(value);
  test.literal = parse_operand(test.sign, value);
}

Test take_test(std::string_view& rest, std::string_view whole) {
  const char* start = rest.data();
  const bool is_negated = take_prefix(rest, "!");
  const bool is_length = !is_negated && take_prefix(rest, "len(");
  Test test = {
      .text = "", .path = take_path(rest), .counts = is_negated || is_length, .is_length = is_length};
  try {
    rest = trim(rest);
    if (is_length && !take_prefix(rest, ")")) fail("expected \")\" after the path");
    if (is_length && ends_test(rest)) fail("len() needs a comparison", "as in: len(tags) > 2");
    if (is_negated && !ends_test(rest))
      fail("! tests whether a path is absent, and takes no comparison", "the opposite of == is !=");
    if (!ends_test(rest)) take_comparison(test, rest);
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("in the condition {}: ", whole));
    throw;
  }
  if (is_negated) test = {"", std::move(test.path), true, Operator::kEqual, {"0"}};
  rest = trim(rest);
  test.text = trim({start, rest.empty() ? whole.data() + whole.size() : rest.data()});
  return test;
}

}  // namespace

std::vector<Test> parse_condition(std::string_view text) {
  const std::string_view whole = trim(text);
  std::vector<Test> tests;
  std::string_view rest = whole;
  do {
    if (!tests.empty() && rest.empty()) fail(format("in the condition {}: expected a test after ||", whole));
    tests.push_back(take_test(rest, whole));
  } while (take_prefix(rest, kOr));
  return tests;
}

}  // namespace pbtool
