// --with-origin: prints where a record comes from beside each thing that is printed of it. JSON and YAML get
// an object whose last member is the `value`. Text format gets a comment line.
#pragma once

#include "format/formats.h"
#include "query/origin.h"

namespace pbtool {

class OriginPrinter final : public Printer {
 public:
  // `values` is the format that the record's own data is printed in, which for stored JSON need not be `to`.
  OriginPrinter(std::vector<const OriginPath*> paths, const Format& to, const Format& values, Reader& reader,
                Buffer& out, PrintOptions options);

  void start(const Record& record) { record_ = &record; }

  void print(const MessageType& type, const Value& message) override;
  void print_scalar(const Field& field, const Value& value) override;
  void print_entries(const FieldView& map) override;

  // With no value.
  void print_alone();

 private:
  void open();
  void close();

  std::vector<const OriginPath*> paths_;
  const Format& to_;
  const Limits& limits_;
  Buffer& out_;
  bool is_pretty_;
  Buffer json_;
  std::unique_ptr<Printer> values_;
  const Record* record_ = nullptr;
};

}  // namespace pbtool
