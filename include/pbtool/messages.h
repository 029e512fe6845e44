// Messages of any type as values, with no generated code: parse, print, select from and compare them.
//
// Formats, framings, types and paths are spelled as on the command line. Trouble is thrown as a Failure.
// Where a function takes a Reporter, it gives its warnings to that; without one it throws them, so nothing is
// lost in silence. Copies of these classes are cheap, and any number of threads may use one.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pbtool/diagnostic.h"
#include "pbtool/options.h"

namespace pbtool {

class CompiledPath;
class Schema;
struct RecordType;
struct Internals;

// The types that were loaded, and beneath them the bundled ones.
class SchemaSet {
 public:
  explicit SchemaSet(const SchemaSources& sources = {}, Reporter* reporter = nullptr);

 private:
  friend struct Internals;

  SchemaSources sources_;
  std::shared_ptr<const Schema> schema_;
};

// A valid message, which knows its type.
class Message {
 public:
  // `from` is "binary", "text", "json" or "yaml".
  Message(const SchemaSet& schemas, std::string_view type, std::string_view data,
          std::string_view from = "binary", const Limits& limits = {}, Reporter* reporter = nullptr);

  // The type's full name.
  std::string type() const;

  // Its binary encoding.
  std::string_view bytes() const { return *bytes_; }

  // `to` takes the same four names.
  std::string print(std::string_view to, const FormatOptions& options = {},
                    Reporter* reporter = nullptr) const;

 private:
  friend struct Internals;
  Message() = default;

  std::shared_ptr<const RecordType> type_;
  std::shared_ptr<const std::string> bytes_;
  Limits limits_;
};

// A path such as node[*].name, which is compiled once for one type.
class FieldPath {
 public:
  FieldPath(const SchemaSet& schemas, std::string_view type, std::string_view path);

  // Each value that it selects, printed in the format `to` and without the last line feed.
  std::vector<std::string> select(const Message& message, std::string_view to = "json",
                                  Reporter* reporter = nullptr) const;

 private:
  std::shared_ptr<const RecordType> type_;
  std::shared_ptr<const CompiledPath> path_;
};

// Applies the edits in their order. All that they do not touch keeps its bytes. One that matches nothing is a
// warning.
Message edit(const Message& message, const std::vector<Edit>& edits, Reporter* reporter = nullptr);

// The same for one message in text format, whose comments and layout stay.
std::string edit_text(const SchemaSet& schemas, std::string_view type, std::string_view text,
                      const std::vector<Edit>& edits, Reporter* reporter = nullptr);

// One message in text format, laid out as `pbtool fmt` does it.
std::string format_text(std::string_view text, const Limits& limits = {});

// One difference between two messages.
struct Change {
  std::string op;    // "changed", "added", "removed" or "moved"
  std::string path;  // empty for the whole message
  std::string left;  // as JSON; empty for a side without a value, and for a long array of numbers
  std::string right;
};

struct Differences {
  std::vector<Change> changes;
  std::string text;  // as pbtool diff prints them
  std::vector<Diagnostic> warnings;

  bool empty() const { return changes.empty(); }
};

Differences compare(const Message& left, const Message& right, const CompareOptions& options = {});

// The golden is a file in any format, and is the left side. Unless it names a type, it has that of `actual`.
Differences compare_with_golden(const std::string& golden, const Message& actual,
                                const CompareOptions& options = {});

}  // namespace pbtool
