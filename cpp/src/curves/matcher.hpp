// What every way of matching two curves returns, and all that the statistics need of it.
#pragma once

#include <memory>
#include <vector>

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

struct Correspondence {
  // The nodes of a monotone, piecewise-linear matching, as fractional sample numbers. `on_a` rises;
  // `on_b` rises, or falls if the samples are matched in opposite directions. On closed curves the
  // numbers are not wrapped, and the last node is the first again, z further on (or back).
  std::vector<double> on_a, on_b;
  // b.samples() * rotation^T faces a.samples(). It reflects if the mirror image matched best.
  Matrix rotation;
  double distance = 0;
  double geodesic_length = 0;
};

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

std::unique_ptr<Matcher> make_matcher(const Options& options);
std::unique_ptr<Matcher> make_lattice_matcher(const Options& options);
std::unique_ptr<Matcher> make_paper_matcher(const Options& options);

// A total order that no change of pose alters. Matching in this order makes distances symmetric.
bool precedes(const PreparedCurve& a, const PreparedCurve& b, bool keep_size);

// The same matching, seen from the second curve.
Correspondence swapped(Correspondence found);

// The rows of `values` at fractional sample numbers, which wrap around if `closed`.
Matrix read_rows(MatrixView values, const std::vector<double>& at, bool closed);

// The rows of `values` at the ends of `segments` equal steps.
Matrix read_evenly(MatrixView values, Index segments, bool closed);

// The samples with the midpoints between them; Method::paper only.
Matrix dense_points(const PreparedCurve& curve);

// The points of a curve at fractional sample numbers, through its midpoints if it has them.
Matrix read_points(const PreparedCurve& curve, const std::vector<double>& at);

// The piecewise-linear function through (x, y), where x never falls.
double interpolate(const std::vector<double>& x, const std::vector<double>& y, double at);

// Where a's samples 0, 1, ..., z - 1 fall on b.
std::vector<double> at_samples_of_a(const Correspondence& correspondence, const Options& options);

}  // namespace flexform::curves
