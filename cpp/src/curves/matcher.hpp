// What every way of matching two curves offers.
#pragma once

#include "curves/correspondence.hpp"
#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Holds scratch space: use one a thread. The curves must have passed Metric::check.
class Matcher {
 public:
  virtual ~Matcher() = default;
  virtual Correspondence match(const PreparedCurve& a, const PreparedCurve& b) = 0;
  // Equals match(a, b).distance.
  virtual double distance(const PreparedCurve& a, const PreparedCurve& b) {
    return match(a, b).distance;
  }
};

}  // namespace flexform::curves
