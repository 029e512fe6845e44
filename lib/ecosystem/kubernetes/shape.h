// Kubernetes' own JSON, in both directions: what the API server prints, and from that the bytes that it
// stores.
#pragma once

#include <memory>

#include "ecosystem/kubernetes/envelope.h"
#include "format/codec.h"

namespace pbtool {

class KubernetesShape final : public JsonShape {
 public:
  // `label` is that of the whole message, which is a `root`. It is empty if that has no apiVersion and kind.
  KubernetesShape(const Schema& of_schema, const MessageType& of_root, TypeMeta of_label)
      : schema(of_schema), root(of_root), label(std::move(of_label)) {}

  bool has_yaml_1_1() const override { return true; }
  std::unique_ptr<Parser> parser(const ParseOptions& options, Warnings& warnings) const override;
  std::unique_ptr<Printer> printer(Reader& reader, Buffer& out, const PrintOptions& options) const override;

  std::string protobuf_path(const std::string& path) const override;

  const Schema& schema;
  const MessageType& root;
  const TypeMeta label;
};

}  // namespace pbtool
