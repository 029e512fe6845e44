// Settles what an input is, in two steps, between which it can learn from another that it is compared with.
#pragma once

#include "pipeline/opened_input.h"

namespace pbtool {

class Opener {
 public:
  Opener(const std::string& path, const InputSettings& settings, OpenedInput& opened, Warnings& warnings);

  // Up to the type, if the options, a header or the file's name give one.
  void begin();

  // How well the input is likely to know its type: a file's name says least, and a dialect's own words most.
  enum Claim : uint8_t { kNone, kByName, kInManifest, kStated, kInEnvelope };
  Claim claim();

  // Before finish(), takes what the other side has found out.
  void follow(const OpenedInput& other);

  void adopt_type(const OpenedInput& other);

  void finish(const Format& to);

 private:
  bool keeps_every_byte() const;
  Sign sign();
  bool has_manifest();
  void take_off_armor(const Armor& armor);
  void take_off_wrapping();
  void identify(const TextHeader& header, const Format& to);
  void explain(Diagnostic& fault) const;
  std::string_view first_record();
  void decompress(const Framing* framing);
  TextHeader read_header();
  bool is_loaded(std::string_view type) const;
  void choose_type(const TextHeader& header);
  const Framing& detect_framing();
  void choose_confluent_type();

  const std::string& path_;
  const InputSettings& settings_;
  OpenedInput& opened_;
  Warnings& warnings_;
  KnownFile known_;
  const Framing* declared_;
  TextHeader header_;
  bool is_type_by_name_ = false;
  bool follows_dialect_ = false;
};

}  // namespace pbtool
