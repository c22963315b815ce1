// Checks of settings. Each throws std::invalid_argument, naming the setting.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace flexform {

inline void require_between(const char* name, double value, double low, double high) {
  if (value >= low && value <= high) return;
  std::ostringstream message;
  message.precision(10);
  message << name << " must be between " << low << " and " << high;
  throw std::invalid_argument(message.str());
}

// For an enum that counts from zero to `last`. A cast can give it any value.
template <class Enum>
void require_enumerator(const char* name, Enum value, Enum last) {
  if (static_cast<int>(value) >= 0 && value <= last) return;
  throw std::invalid_argument(std::string(name) + " is not one of its enum's values");
}

}  // namespace flexform
