#include "diff/rules.h"

#include <re2/re2.h>

#include <cmath>

#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "query/compiled_path.h"

namespace pbtool {
namespace {

constexpr std::string_view kOptionNames[] = {"--ignore", "--unordered", "--key", "--as"};

// Where a record lies is no part of its meaning, so these are ignored anyway.
constexpr std::string_view kUncompared[] = {"@file", "@index", "@offset", "@size", "@revision"};

std::vector<std::string> attribute_names() {
  std::set<std::string> names = {std::string(kHeaderAttribute)};
  for (const Framing* framing : all_framings()) {
    for (const std::string_view name : framing->attributes) names.emplace(name);
  }
  return {names.begin(), names.end()};
}

// Past the schema, and in a document, anything may be found.
bool is_open_ended(const Field* field) {
  return is_stand_in(*field) || (field->message != nullptr && is_document(*field->message));
}

}  // namespace

Rules::Rules(const CompareOptions& settings, const MessageType& root, const Schema& schema,
             const JsonShape* shape)
    : embedded_types_(known_embedded_types(schema)),
      abs_tol_(settings.abs_tol),
      rel_tol_(settings.rel_tol),
      partial_(settings.partial) {
  // First, since the other paths may lead through the bytes that these open.
  for (const std::string& text : settings.as) add(Rule::kAs, text, root, schema, shape);
  for (const std::string& text : settings.ignore) {
    if (!text.starts_with('@')) {
      add(Rule::kIgnore, text, root, schema, shape);
    } else if (const std::vector<std::string> names = attribute_names();
               std::count(names.begin(), names.end(), text) != 0) {
      ignored_attributes_.insert(text);
    } else if (std::count(std::begin(kUncompared), std::end(kUncompared), text) == 0) {
      fail(format("--ignore: there is no path {} to leave out", text),
           suggestion(text, names, "paths with @"));
    }
  }
  for (const std::string& text : settings.unordered) add(Rule::kUnordered, text, root, schema, shape);
  for (const std::string& text : settings.keys) add(Rule::kKey, text, root, schema, shape);
  for (const std::string& pattern : settings.scrub) {
    const RE2& scrub = *scrubs_.emplace_back(std::make_shared<const RE2>(pattern, RE2::Quiet));
    if (!scrub.ok()) fail(format("--scrub {}: invalid regular expression: {}", pattern, scrub.error()));
  }
}

void Rules::fit_to(const MessageType& type, const Schema& schema, const JsonShape* shape) {
  for (Misfit& earlier : std::exchange(misfits_, {})) {
    const size_t count = misfits_.size();
    add(static_cast<Rule::Kind>(earlier.kind), earlier.text, type, schema, shape);
    if (misfits_.size() != count && earlier.error.diagnostic().remedy.starts_with("did you mean"))
      misfits_.back() = std::move(earlier);
  }
}

void Rules::add(Rule::Kind kind, const std::string& text, const MessageType& root, const Schema& schema,
                const JsonShape* shape) {
  if (is_origin_path(text))
    fail(format("{} takes a path into the message, not {}", kOptionNames[kind], text));
  Rule rule = {kind};
  std::string_view rest = text;
  std::optional<TypeAssignment> assignment;
  if (kind == Rule::kAs) rule.type = assignment.emplace(text, schema).type;
  Path path = kind == Rule::kKey || assignment ? take_path(rest) : parse_path(text);
  if (kind == Rule::kKey) {
    if (!rest.starts_with('=') || trim(rest.substr(1)).empty())
      fail(format("--key takes PATH=FIELD, not {}", quote(text)));
    for (const std::string_view member : split(rest.substr(1), ',')) rule.members.emplace_back(trim(member));
  }
  path = through_fields(std::move(path), shape,
                        kind == Rule::kIgnore ? &JsonShape::member_path : &JsonShape::protobuf_path);
  if (kind == Rule::kIgnore && !path.attribute.empty())
    return void(ignored_attributes_.insert(path.attribute));
  if (!path.attribute.empty()) path = parse_path(path.text);
  // node[*] is all of node.
  if (!path.steps.empty() && !path.steps.back().name.empty() &&
      path.steps.back().subscript == Step::Subscript::kAll)
    path.steps.back().has_brackets = false;
  try {
    // The path "." is the list of a stream's records.
    if (path.steps.empty() && !assignment) {
      Field records;
      records.message = &root;
      for (const std::string& member : rule.members) find_member(records, member);
      paths_.add({});
      return rules_.push_back(std::move(rule));
    }
    const CompiledPath compiled(path, root, schema, embedded_types_);
    const std::vector<const Field*>& ends = compiled.ends();
    if (assignment && (is_stand_in(*ends.front()) || std::none_of(ends.begin(), ends.end(), is_open_ended)))
      assignment->open(compiled, embedded_types_);
    if (kind == Rule::kUnordered || kind == Rule::kKey) require_list(rule, ends, path.text);
    paths_.add(compiled.atoms(), kind == Rule::kIgnore ? PathSet::Carriers::kMatchOnlyByFullPath
                                                       : PathSet::Carriers::kMatchAnywhere);
    rules_.push_back(std::move(rule));
  } catch (Error& error) {
    if (!error.diagnostic().cause.starts_with("--"))
      error.diagnostic().cause.insert(0, format("{}: ", kOptionNames[kind]));
    misfits_.push_back({format("{} {}", kOptionNames[kind], text), error, kind, text});
  }
}

// One of the fields has to be a list whose elements have the rule's members.
void Rules::require_list(const Rule& rule, const std::vector<const Field*>& ends, const std::string& path) {
  for (const Field* field : ends) {
    try {
      if (is_open_ended(field)) return;
      if (!field->repeated) fail(format("{} is not a list", path));
      for (const std::string& member : rule.members) find_member(*field, member);
      return;
    } catch (const Error&) {
      if (field == ends.back()) throw;
    }
  }
}

const Rules::Rule* Rules::find(const PathState& place, Rule::Kind kind) const {
  const Rule* found = nullptr;
  paths_.for_each_end(place, [&](uint32_t number) {
    if (rules_[number].kind == kind) found = &rules_[number];
  });
  return found;
}

std::span<const std::string> Rules::key_at(const PathState& place) const {
  const Rule* rule = find(place, Rule::kKey);
  return rule != nullptr ? std::span(rule->members) : std::span<const std::string>();
}

Item Rules::look_inside(Tree& tree, const Item& item, const PathState& place) const {
  if (const Rule* rule = find(place, Rule::kAs); rule != nullptr && item.has_bytes() && !item.is_json()) {
    if (item.field->domain == Domain::kBytes || is_stand_in(*item.field))
      return tree.read_as(item, *rule->type);
  }
  // Whoever ignores the bytes means all that is in them.
  if (!place.empty() && item.message != nullptr && is_document(*item.message)) {
    const Field& bytes = item.message->fields[0];
    if (is_ignored(paths_.enter_field(place, {.number = bytes.number, .field = &bytes}))) return item;
  }
  return tree.look_inside(item);
}

bool Rules::unpacks(Tree& tree, const Item& item, const PathState& place) const {
  const Field* packed =
      place.empty() || item.message == nullptr ? nullptr : tree.traits_of(*item.message).packed_values;
  return packed == nullptr ||
         !is_ignored(paths_.enter_field(place, {.number = packed->number, .field = packed}));
}

std::optional<Amount> Rules::amount_of(Tree& tree, const Item& item, const PathState& place) const {
  if (item.message == nullptr || !tree.traits_of(*item.message).is_compared_by_amount) return std::nullopt;
  const Field& spelling = item.message->fields[0];
  if (is_ignored(paths_.enter_field(place, {.number = spelling.number, .field = &spelling})))
    return std::nullopt;
  const Reader::Aside aside(tree.reader(), item.bytes());
  const MessageView view(tree.reader(), *item.message, item.value());
  return view.has_unknown() ? std::nullopt : find_scale(*item.message)->read(view);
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
