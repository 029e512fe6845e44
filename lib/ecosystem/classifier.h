// Gives each record its own type, in an input whose types may differ. Any thread may use it.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "framing/record.h"

namespace pbtool {

class Classifier {
 public:
  virtual ~Classifier() = default;

  // The record comes with the input's type. This may give it another, and narrow its payload to the message.
  virtual void classify(Record& record) = 0;

  // The probe sets this, to add to each type what it has added to the input's own.
  std::function<void(RecordType&)> complete;

 protected:
  // The type is made once for each name, and lasts as long as this does.
  template <typename Make>
  const RecordType* type_for(std::string name, Make make) {
    const std::lock_guard lock(mutex_);
    auto known = types_.find(name);
    if (known != types_.end()) return &known->second;
    known = types_.emplace(std::move(name), make()).first;
    complete(known->second);
    return &known->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, RecordType> types_;
};

}  // namespace pbtool
