#include "query/query.h"

namespace pbtool {

Query::Query(const QueryOptions& options, const MessageType& type, const Schema& schema)
    : projects(options.projects) {
  const bool expands = options.expand || ask_for_expansion(options.select, type, schema, options.as);
  if (expands || !options.as.empty())
    expansion.emplace(expands ? expand_values : nullptr, options.as, type, schema);
  const EmbeddedTypes embedded_types = expansion ? expansion->embedded_types() : EmbeddedTypes();
  for (const std::string& path : options.select)
    selected.emplace_back(parse_path(path), type, schema, embedded_types);
  for (const std::string& test : options.where) {
    if (expands || !ask_for_expansion({Condition::path_in(test)}, type, schema, options.as)) {
      conditions.emplace_back(test, type, schema, embedded_types);
      continue;
    }
    if (!hidden_values) hidden_values.emplace(expand_values, options.as, type, schema);
    hidden_conditions.emplace_back(test, type, schema, hidden_values->embedded_types());
  }
}

const Query& QueryCache::for_type(const RecordType& type) {
  const std::lock_guard lock(mutex_);
  return queries_.try_emplace(type.message, options_, *type.message, *type.schema).first->second;
}

}  // namespace pbtool
