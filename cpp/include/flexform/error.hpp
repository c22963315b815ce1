// Bad input throws std::invalid_argument or the subclass here. Nothing ends the process.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

// Lets a program built with hidden visibility catch what the library throws.
#ifdef __GNUC__
#define FLEXFORM_VISIBLE __attribute__((visibility("default")))
#else
#define FLEXFORM_VISIBLE
#endif

namespace flexform {

// One shape of a collection is unusable.
class FLEXFORM_VISIBLE ShapeError : public std::invalid_argument {
 public:
  ShapeError(std::size_t index, const std::string& cause)
      : std::invalid_argument("shape " + std::to_string(index) + ": " + cause),
        index_(index),
        cause_(cause) {}

  std::size_t index() const { return index_; }
  const std::string& cause() const { return cause_; }

 private:
  std::size_t index_;
  std::string cause_;
};

// A progress callback returned false.
class FLEXFORM_VISIBLE Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace flexform
