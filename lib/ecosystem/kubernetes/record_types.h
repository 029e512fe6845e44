// The types of Kubernetes' records, and the classifiers that find them one record at a time.
#pragma once

#include "ecosystem/classifier.h"
#include "ecosystem/ecosystem.h"
#include "ecosystem/kubernetes/envelope.h"

namespace pbtool {

constexpr std::string_view kEnvelopeHeader = "k8s-envelope";

// A message that is printed in Kubernetes' shape.
RecordType shaped_type(const Schema& schema, const MessageType& message, const TypeMeta& label);

// The same, with the comments that let text format go back into its envelope.
RecordType enveloped_type(const Schema& schema, const MessageType& message, const TypeMeta& label);

// Custom resources have no message. As a RawExtension, their JSON comes out as it went in.
RecordType json_type(const Schema& schema, const TypeMeta& label);

// That of an object in a manifest: its kind's message if there is one, and otherwise JSON.
// A CRD or an APIService stays JSON, as it is stored, unless it `needs_envelope`.
RecordType manifest_type(const Schema& schema, const TypeMeta& label, bool needs_envelope);

// Whether one is asked for, or the input is compared with such an object that has one.
bool needs_envelope(const InputClues& clues);

// What follows "# k8s-envelope:".
TypeMeta label_in_header(const std::string& words);

// The JSON of a record in JSON or YAML, or of as much of it as names its kind. It may lie in `scratch`.
std::string_view json_with_label(std::string_view record, const Format& in, const Limits& limits,
                                 std::string& scratch);

// For the values of a store, and streams of them. One that is neither an envelope nor JSON keeps the input's
// type if that `is_type_given`, and is bytes otherwise.
std::shared_ptr<Classifier> make_value_classifier(const InputClues& clues);

// For JSON, YAML and text format. A record that names no kind keeps the type of the first.
std::shared_ptr<Classifier> make_manifest_classifier(const InputClues& clues);

}  // namespace pbtool
