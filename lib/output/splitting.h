// --split: writes each record, or each selected value, to the file that a template names. No file is touched
// until all the input has been read, so a run that fails leaves the old ones as they were.
#pragma once

#include <unordered_map>

#include "io/spool.h"
#include "output/name_template.h"
#include "output/printing.h"

namespace pbtool {

class SplitOutput {
 public:
  SplitOutput(NameTemplate names, const Format& to, const Compression* compression)
      : names_(std::move(names)), to_(to), compression_(compression), spool_(names_.folder() + ".") {}

  const NameTemplate& names() const { return names_; }

  // Stands in the place of `printer`, whose workers it uses. The query's labels are the template's paths.
  std::unique_ptr<RecordConsumer> consumer_for(const RecordPrinter& printer, const ProbedInput& input);

  // What each file starts with, such as the header of CSV.
  void set_header(std::string header) { header_ = std::move(header); }

  bool has_output() const { return !files_.empty(); }
  bool replaces_file() const;
  // Returns the number of files.
  size_t finish(const Framing& framing, size_t threads);

 private:
  class Consumer;

  // Returns whether the file is new.
  bool add(const std::string& name, std::string_view bytes);
  void require_inside(const std::string& name) const;

  NameTemplate names_;
  const Format& to_;
  const Compression* compression_;
  Spool spool_;
  std::string header_;
  std::unordered_map<std::string, size_t> files_;  // with their streams in the spool
  uint64_t records_ = 0;
};

}  // namespace pbtool
