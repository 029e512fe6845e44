// Which declaration a name means, when the user's files shadow the bundled ones. Asking for a name compiles
// the files of a folder that declare it. Any thread may call the const members.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/warnings.h"
#include "schema/catalog.h"

namespace pbtool {

class SourceSet;

class Names {
 public:
  Names();
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;
  ~Names();

  SourceSet& add_sources(const std::vector<std::string>& import_roots);

  // The user's files: those that have been compiled so far, or all of them, which for a large folder is slow.
  Catalog& compiled() { return loaded_; }
  const Catalog& compiled() const { return loaded_; }
  const Catalog& loaded() const;
  bool has_loaded() const;
  // Whether it was given by its own name, and not as part of a folder or as an import.
  bool is_required(const SchemaFile& file) const;

  // Compiles those that have a service whose name ends so, or any service if it is empty.
  void compile_services(std::string_view suffix) const;
  // Likewise for those whose path ends so.
  void compile_files(std::string_view name) const;

  const SchemaFile* find_file(std::string_view name, std::string_view origin = {}) const;

  // A message or enum, or nullptr. Where loaded files disagree on it, one that `from` is or imports is taken;
  // failing that, this throws. So it does if only a broken file declares it.
  const Declaration* find_type(std::string_view full_name, const SchemaFile* from = nullptr) const;

  // The type that a field or method declared in `scope` refers to, or nullptr.
  const Declaration* find_reference(std::string_view reference, std::string_view scope,
                                    const SchemaFile& from) const;

  // Throws, naming the file that is missing or broken, for a reference of `user` that was not found.
  [[noreturn]] void fail_reference(std::string_view user, std::string_view reference,
                                   const SchemaFile& from) const;

  // The loaded ones first.
  std::vector<const Declaration*> extensions_of(std::string_view full_name) const;

  // The type that a person means by a full name or a unique suffix. Throws, listing candidates, if there is
  // none or more than one.
  const Declaration& choose(std::string_view name, bool enums_too = false) const;

  // The full names of the user's types that end in `suffix`.
  std::set<std::string_view> loaded_names(std::string_view suffix, bool enums_too = false) const;

  // Sorted, without map entries.
  std::vector<std::string> message_names(bool loaded_only = false) const;

  // Something that is wrong with a file, but is no error until a type needs what it lacks.
  void add_problem(Diagnostic problem, std::string_view effect, bool may_mislead = false);
  // Gives one warning for all of them, and never a second unless that is for one that may mislead.
  void report_problems(Warnings& warnings) const;

 private:
  template <typename Visit>
  void for_each_outlined(std::string_view last, Visit visit) const;
  const Error* fault_of_type(std::string_view suffix, bool is_full) const;
  [[noreturn]] void fail_unknown(std::string_view name) const;

  struct Problem {
    Diagnostic diagnostic;
    std::string effect;
    bool may_mislead;
  };

  Catalog loaded_;
  std::vector<std::unique_ptr<SourceSet>> sources_;
  std::vector<Problem> problems_;
  mutable size_t reported_problems_ = 0;
  mutable std::recursive_mutex mutex_;
};

}  // namespace pbtool
