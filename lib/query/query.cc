#include "query/query.h"

#include "base/format.h"
#include "ecosystem/ecosystem.h"

namespace pbtool {

namespace {

bool is_about_origin(const std::vector<Test>& tests) {
  return std::all_of(tests.begin(), tests.end(),
                     [](const Test& test) { return is_origin_path(test.path.text); });
}

}  // namespace

Query::Query(const QueryOptions& options, const RecordType& record_type)
    : label_texts(options.labels), projects(options.projects) {
  const MessageType& type = *record_type.message;
  const Schema& schema = *record_type.schema;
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
  const auto compile = [&](const std::vector<std::string>& texts, std::vector<CompiledPath>& paths) {
    for (const std::string& text : texts) {
      CompiledPath& path = paths.emplace_back(std::string_view());
      fits(text, [&] {
        path = {through_fields(parse_path(text), record_type.shape.get()), type, schema, embedded_types};
      });
    }
  };
  compile(options.select, selected);
  compile(options.labels, labels);
  for (const std::string& text : options.where) {
    const std::vector<Test> tests = parse_condition(text);
    if (is_about_origin(tests)) continue;
    std::vector<std::string> paths;
    paths.reserve(tests.size());
    for (const Test& test : tests) paths.push_back(test.path.text);
    const bool is_hidden = !expands && ask_for_expansion(paths, type, schema, as);
    if (is_hidden && !hidden_values) hidden_values.emplace(expand_values, as, type, schema);
    Condition& condition = (is_hidden ? hidden_conditions : conditions).emplace_back();
    for (const Test& test : tests) {
      const auto add = [&] {
        condition.add(test, {through_fields(test.path, record_type.shape.get()), type, schema,
                             is_hidden ? hidden_values->embedded_types() : embedded_types});
      };
      if (!fits(test.text, add)) condition.add_misfit(test);
    }
    admits_none = admits_none || condition.never_holds();
  }
}

QueryCache::QueryCache(QueryOptions options) : options_(std::move(options)) {
  const auto add = [this](const std::string& text, const Path& path) {
    if (is_origin_path(path.text)) {
      reads_types_ = origin_path_named(path.text).needs_type || reads_types_;
    } else {
      reads_payloads_ = true;
      verdicts_[text].path = path.text;
    }
  };
  for (const std::string& text : options_.as) verdicts_[text];
  for (const std::string& path : options_.select) add(path, parse_path(path));
  for (const std::string& path : options_.labels) add(path, parse_path(path));
  for (const std::string& text : options_.where) {
    const std::vector<Test> tests = parse_condition(text);
    Condition of_origin;
    for (const Test& test : tests) {
      add(test.text, test.path);
      // This also refuses a count that is no number, whatever the type.
      if (is_origin_path(test.path.text)) {
        of_origin.add(test, {test.path, MessageType::schemaless(), Schema(), {}});
      } else if (test.counts) {
        of_origin.add(test, CompiledPath(std::string_view()));
      }
    }
    if (is_about_origin(tests)) origin_conditions_.push_back(std::move(of_origin));
  }
}

bool QueryCache::admits_origin(const Record& record, bool with_type) const {
  return std::all_of(origin_conditions_.begin(), origin_conditions_.end(), [&](const Condition& condition) {
    return condition.needs_type() != with_type || condition.holds_for_origin(record);
  });
}

const Query& QueryCache::for_type(const RecordType& type) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = queries_.try_emplace({type.message, type.shape != nullptr}, options_, type);
  Query& query = known->second;
  if (!is_new) return query;
  schemas_.insert(type.schema);
  const auto follow = [&](CompiledPath& path) {
    watch_keys(query, path);
    if (is_document(*type.message)) path.report_matches_to(has_matched_[path.text()]);
  };
  std::for_each(query.selected.begin(), query.selected.end(), follow);
  for (Condition& condition : query.conditions) condition.for_each_path(follow);
  return query;
}

void QueryCache::watch_keys(Query& query, const CompiledPath& path) {
  for (auto& [maps, key] : path.string_keys()) {
    KeySearch& search = searches_[path.text()].try_emplace(maps.atoms().size(), key).first->second;
    query.watches.push_back({std::move(maps), &search});
  }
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
    if (verdict.fits || !verdict.misfit || (verdict.may_fit && has_matched_[verdict.path])) continue;
    Error error = *std::exchange(verdict.misfit, std::nullopt);
    if (!verdict.may_fit) throw Error(error);
    error.diagnostic().cause += ", and none of the JSON has it either";
    warn(reporter, error.diagnostic());
  }
  if (!std::exchange(judges_keys_, false)) return;
  for (const auto& [path, searches] : searches_) {
    // JSON that a store holds in the place of a message may have had it.
    if (has_matched_[path]) continue;
    for (const auto& [place, search] : searches) {
      const std::optional<Diagnostic> failure = search.failure(path);
      if (!failure) continue;
      warn(reporter, *failure);
      break;
    }
  }
}

}  // namespace pbtool
