#include "query/query.h"

#include "base/format.h"
#include "ecosystem/ecosystem.h"

namespace pbtool {

Query::Query(const QueryOptions& options, const MessageType& type, const Schema& schema)
    : projects(options.projects) {
  const auto fits = [this](const std::string& text, const auto& compile) {
    try {
      compile();
      return true;
    } catch (const Error& error) {
      misfits.emplace_back(text, error);
      return false;
    }
  };
  const bool expands = options.expand || ask_for_expansion(options.select, type, schema, options.as);
  const FieldExpander expand = expands ? expand_values : nullptr;
  std::vector<std::string> as;
  for (const std::string& text : options.as) {
    as.push_back(text);
    if (!fits(text, [&] { expansion.emplace(expand, as, type, schema); })) as.pop_back();
  }
  if (expands || !as.empty()) expansion.emplace(expand, as, type, schema);
  const EmbeddedTypes embedded_types = expansion ? expansion->embedded_types() : EmbeddedTypes();
  for (const std::string& path : options.select) {
    if (!fits(path, [&] { selected.emplace_back(parse_path(path), type, schema, embedded_types); }))
      selected.emplace_back(std::string_view());
  }
  for (const std::string& test : options.where) {
    const auto compile = [&] {
      if (expands || !ask_for_expansion({Condition::path_in(test)}, type, schema, as))
        return void(conditions.emplace_back(test, type, schema, embedded_types));
      if (!hidden_values) hidden_values.emplace(expand_values, as, type, schema);
      hidden_conditions.emplace_back(test, type, schema, hidden_values->embedded_types());
    };
    if (!is_origin_path(test) && !fits(test, compile)) admits_none = true;
  }
}

QueryCache::QueryCache(QueryOptions options) : options_(std::move(options)) {
  const auto add = [this](const std::string& text, const Path& path) {
    if (is_origin_path(text)) {
      reads_types_ = origin_path_named(path.text).needs_type || reads_types_;
    } else {
      reads_payloads_ = true;
      verdicts_[text];
    }
  };
  for (const std::string& text : options_.as) verdicts_[text];
  for (const std::string& path : options_.select) add(path, parse_path(path));
  for (const std::string& test : options_.where) {
    std::string_view rest = test;
    add(test, take_path(rest));
    if (is_origin_path(test))
      origin_conditions_.emplace_back(test, MessageType::schemaless(), Schema(), EmbeddedTypes());
  }
}

bool QueryCache::admits_origin(const Record& record, bool with_type) const {
  return std::all_of(origin_conditions_.begin(), origin_conditions_.end(), [&](const Condition& condition) {
    return condition.path().origin()->needs_type != with_type || condition.holds_for_origin(record);
  });
}

const Query& QueryCache::for_type(const RecordType& type) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = queries_.try_emplace(type.message, options_, *type.message, *type.schema);
  Query& query = known->second;
  if (is_new) schemas_.insert(type.schema);
  if (!is_new || !is_document(*type.message)) return query;
  for (CompiledPath& path : query.selected) path.report_matches_to(has_matched_[path.text()]);
  for (Condition& condition : query.conditions)
    condition.path().report_matches_to(has_matched_[condition.path().text()]);
  return query;
}

void QueryCache::require_fit(const RecordType& type) {
  if (const Query& query = for_type(type); !query.misfits.empty()) throw Error(query.misfits.front().second);
  meet(type);
}

void QueryCache::meet(const RecordType& type) {
  const Query& query = for_type(type);
  const auto has_suggestion = [](const Error& error) {
    return error.diagnostic().remedy.starts_with("did you mean");
  };
  for (auto& [text, verdict] : verdicts_) {
    const auto misfit = std::find_if(query.misfits.begin(), query.misfits.end(),
                                     [&own = text](const auto& each) { return each.first == own; });
    if (misfit == query.misfits.end()) {
      (is_document(*type.message) ? verdict.may_fit : verdict.fits) = true;
    } else if (!verdict.misfit || (!has_suggestion(*verdict.misfit) && has_suggestion(misfit->second))) {
      verdict.misfit = misfit->second;
    }
  }
}

void QueryCache::require_some_fit(Reporter& reporter) {
  for (auto& [text, verdict] : verdicts_) {
    if (verdict.fits || !verdict.misfit || (verdict.may_fit && has_matched_[Condition::path_in(text)]))
      continue;
    Error error = *std::exchange(verdict.misfit, std::nullopt);
    if (!verdict.may_fit) throw Error(error);
    error.diagnostic().cause += ", and none of the JSON has it either";
    warn(reporter, error.diagnostic());
  }
}

}  // namespace pbtool
