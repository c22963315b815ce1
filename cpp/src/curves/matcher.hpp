// What every way of matching two curves offers.
#pragma once

#include "curves/correspondence.hpp"
#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Holds scratch space: use one a thread. The curves must have passed Metric::check.
class Matcher {
 public:
  virtual ~Matcher() = default;

  // The matching that the distance measures.
  virtual Correspondence match(const PreparedCurve& a, const PreparedCurve& b) = 0;
  // Equals match(a, b).distance.
  virtual double distance(const PreparedCurve& a, const PreparedCurve& b) {
    return match(a, b).distance;
  }

  // The z corresponding points that go with `path`, which is match(a, b), as its first z nodes.
  virtual Correspondence points(const PreparedCurve& a, const PreparedCurve& b,
                                const Correspondence& path) = 0;
  virtual Registration register_to(const PreparedCurve& base, const PreparedCurve& curve) = 0;
};

}  // namespace flexform::curves
