#include "diff/rules.h"

#include <re2/re2.h>

#include <cmath>

#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "query/selector.h"

namespace pbtool {
namespace {

constexpr std::string_view kOptionNames[] = {"--ignore", "--unordered", "--key", "--as"};

}  // namespace

Rules::Rules(const CompareSettings& settings, const MessageType& root, const Schema& schema)
    : nesting_(known_nesting(schema)),
      abs_tol_(settings.abs_tol),
      rel_tol_(settings.rel_tol),
      partial_(settings.partial) {
  // First, since the other paths may lead through the bytes that these open.
  for (const std::string& text : settings.as) add(Rule::kAs, text, root, schema);
  for (const std::string& text : settings.ignore) {
    if (!text.starts_with('@')) {
      add(Rule::kIgnore, text, root, schema);
    } else if (std::count(std::begin(kAttributes), std::end(kAttributes), text) != 0) {
      ignored_attributes_.insert(text);
    } else {
      fail(format("--ignore: there is no path {}", text),
           suggestion(text, {std::begin(kAttributes), std::end(kAttributes)}, "paths with @"));
    }
  }
  for (const std::string& text : settings.unordered) add(Rule::kUnordered, text, root, schema);
  for (const std::string& text : settings.keys) add(Rule::kKey, text, root, schema);
  for (const std::string& pattern : settings.scrub) {
    const RE2& scrub = *scrubs_.emplace_back(std::make_shared<const RE2>(pattern, RE2::Quiet));
    if (!scrub.ok()) fail(format("--scrub {}: invalid regular expression: {}", pattern, scrub.error()));
  }
}

void Rules::add(Rule::Kind kind, const std::string& text, const MessageType& root, const Schema& schema) {
  const std::string option = format("{} {}", kOptionNames[kind], text);
  Rule rule = {kind};
  std::string_view rest = text;
  const bool takes_value = kind == Rule::kKey || kind == Rule::kAs;
  Path path = takes_value ? take_path(rest) : parse_path(text);
  if (takes_value && (!rest.starts_with('=') || trim(rest.substr(1)).empty())) {
    fail(format("{} takes PATH={}, not {}", kOptionNames[kind], kind == Rule::kKey ? "FIELD" : "TYPE",
                quote(text)));
  }
  if (kind == Rule::kAs) rule.type = &schema.message(trim(rest.substr(1)));
  if (kind == Rule::kKey) {
    for (const std::string_view member : split(rest.substr(1), ',')) rule.members.emplace_back(trim(member));
  }
  // node[*] is all of node.
  if (!path.steps.empty() && !path.steps.back().name.empty() &&
      path.steps.back().subscript == Step::Subscript::kAll)
    path.steps.back().has_brackets = false;
  try {
    fit(rule, path, root, schema);
  } catch (Error& error) {
    error.diagnostic().cause.insert(0, format("{}: ", kOptionNames[kind]));
    return misfits_.push_back({option, error});
  }
  patterns_.add(path.steps, kind == Rule::kIgnore ? Patterns::Carriers::kMatchOnlyByFullPath
                                                  : Patterns::Carriers::kMatchAnywhere);
  rules_.push_back(std::move(rule));
}

void Rules::fit(const Rule& rule, const Path& path, const MessageType& root, const Schema& schema) {
  Field records;  // the path "." is the list of a stream's records
  records.message = &root;
  std::vector<const Field*> ends = {&records};
  if (!path.steps.empty()) ends = Selector(path, root, schema, nesting_).ends();
  if (rule.kind == Rule::kIgnore) return;
  const bool is_for_bytes = rule.kind == Rule::kAs;
  std::exception_ptr misfit;
  bool fits = false;
  for (const Field* field : ends) {
    try {
      // Past the schema, and in a document, anything may be found.
      const bool is_open = field != &records && (is_stand_in(*field) ||
                                                 (field->message != nullptr && is_document(*field->message)));
      if (!is_open &&
          (is_for_bytes ? field->domain != Domain::kBytes : !field->repeated && field != &records))
        fail(format("{} is not {}", path.text, is_for_bytes ? "a bytes field" : "a list"));
      if (is_for_bytes) nesting_.rules.push_back({field, rule.type, false});
      for (size_t i = 0; i < rule.members.size() && !is_open; ++i) find_member(*field, rule.members[i]);
      fits = true;
    } catch (const Error&) {
      misfit = std::current_exception();
    }
  }
  if (!fits) std::rethrow_exception(misfit);
}

const Rules::Rule* Rules::find(const Place& place, Rule::Kind kind) const {
  const Rule* found = nullptr;
  patterns_.for_each_end(place, [&](uint32_t number) {
    if (rules_[number].kind == kind) found = &rules_[number];
  });
  return found;
}

std::span<const std::string> Rules::key_at(const Place& place) const {
  const Rule* rule = find(place, Rule::kKey);
  return rule != nullptr ? std::span(rule->members) : std::span<const std::string>();
}

Item Rules::look_inside(Tree& tree, const Item& item, const Place& place) const {
  if (const Rule* rule = find(place, Rule::kAs); rule != nullptr && item.has_bytes() && !item.is_json()) {
    if (item.field->domain == Domain::kBytes || is_stand_in(*item.field))
      return tree.read_as(item, *rule->type);
  }
  // Whoever ignores the bytes means all that is in them.
  if (!place.empty() && item.message != nullptr && is_document(*item.message)) {
    const Field& bytes = item.message->fields[0];
    if (is_ignored(patterns_.enter_field(place, {.number = bytes.number, .field = &bytes}))) return item;
  }
  return tree.look_inside(item);
}

bool Rules::unpacks(Tree& tree, const Item& item, const Place& place) const {
  const Field* packed =
      place.empty() || item.message == nullptr ? nullptr : tree.meaning_of(*item.message).packed_values;
  return packed == nullptr ||
         !is_ignored(patterns_.enter_field(place, {.number = packed->number, .field = packed}));
}

bool Rules::is_close(double left, double right) const {
  if (left == right || (std::isnan(left) && std::isnan(right))) return true;
  if (!std::isfinite(left) || !std::isfinite(right)) return false;
  return std::abs(left - right) <= std::max(abs_tol_, rel_tol_ * std::max(std::abs(left), std::abs(right)));
}

std::string_view Rules::scrubbed(std::string_view text, std::string& scratch) const {
  if (scrubs_.empty() || !is_utf8(text)) return text;
  scratch = text;
  for (const std::shared_ptr<const RE2>& scrub : scrubs_) RE2::GlobalReplace(&scratch, *scrub, "");
  return scratch;
}

}  // namespace pbtool
