// The values of a difference, written for a program and for a person.
#pragma once

#include <array>
#include <map>
#include <string>

#include "diff/align.h"
#include "format/formats.h"
#include "query/tree.h"

namespace pbtool {

class ValueText {
 public:
  ValueText(const Schema& schema, const Limits& limits, UnknownFields unknown);

  // The shape of each side's own JSON, or nullptr.
  void use_shapes(std::array<const JsonShape*, 2> shapes) { shapes_ = shapes; }

  // As decode --to json prints it. What JSON cannot hold all of is a string of its text format.
  std::string json(const Item& item, Side side = kLeft);

  // On one line, and cut short at about `width` characters.
  std::string brief(const Item& item, size_t width, Side side = kLeft);

  // Two values, each cut short around the place where they differ. `note` says what the eye would miss.
  struct Contrast {
    std::string left;
    std::string right;
    std::string note = {};
  };
  Contrast contrast(const Item& left, const Item& right, size_t width);

 private:
  std::string printed(Printer& printer, const Item& item);
  std::optional<std::string> whole_json(const Item& item, Side side);
  std::string on_one_line(const Item& item, Side side);

  Warnings unread_;
  EmbeddedTypes embedded_types_;
  Reader reader_;
  Tree tree_;
  Buffer out_;
  std::array<const JsonShape*, 2> shapes_ = {};
  std::map<const JsonShape*, std::unique_ptr<Printer>> json_by_shape_;
  std::unique_ptr<Printer> text_;
};

// A figure to three digits, rounded up so that it can be given as a tolerance.
std::string error_text(double error);

}  // namespace pbtool
