#include "format/binary.h"

#include "base/format.h"
#include "message/canonical.h"

namespace pbtool {
namespace {

class BinaryPrinter final : public Printer {
 public:
  BinaryPrinter(Reader& reader, Buffer& out) : reader_(reader), out_(out) {}

  void print(const MessageType& type, const Value& message) override {
    write_canonical(out_, reader_, MessageView(reader_, type, message), Reach::kDeep);
  }

  // Strings and bytes come out as they are, which is how an embedded file is extracted.
  void print_scalar(const Field& field, const Value& value) override {
    if (field.wire_type != WireType::kLen) {
      reader_.fail(value, format("a lone {} has no binary form", facts_of(field.kind).name),
                   "use --to text or --to json");
    }
    out_.append(value.bytes());
  }

  void print_entries(const FieldView& map) override {
    fail(format("the map {} has no binary form of its own", map.field().name), "use --to text or --to json");
  }

 private:
  Reader& reader_;
  Buffer& out_;
};

}  // namespace

std::unique_ptr<Printer> make_binary_printer(Reader& reader, Buffer& out, const PrintOptions& /*options*/) {
  return std::make_unique<BinaryPrinter>(reader, out);
}

}  // namespace pbtool
