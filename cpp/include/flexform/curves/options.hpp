// The settings of a curve metric.
#pragma once

#include <optional>

namespace flexform::curves {

enum class Closure { open, closed };

enum class Method {
  lattice,  // eq. 28 with both samplers free, in the distant frame, plus local detail
  paper,    // section 5, with the exact SE(n) cost in the authors' frame
  srv,      // the square-root velocity cost, on the same lattice
};

enum class Sampling {
  uniform,  // section 5.2
  optimal,  // eq. 31-33: the first curve uniformly, the second optimally
  both,     // eq. 30
};

struct PaperOptions {
  Sampling sampling = Sampling::optimal;
  double alpha = 1;   // weight of the deformation cost in eq. 33
  double beta = 0.1;  // weight of the area penalty (length, beyond the plane)
  int window = 20;    // how far a sample may move, in half sample spacings
};

struct Options {
  // No default: a wrong guess would be a silently wrong result.
  explicit Options(Closure closure) : closed(closure == Closure::closed) {}

  bool closed;
  int samples = 100;       // z
  bool mirror = false;     // a mirror image is the same shape
  bool rotate = true;      // a rotated curve is the same shape
  bool reverse = true;     // the direction of travel does not matter
  bool keep_size = false;  // size counts, and distances are in the input's units
  double detail = 1;       // weight of local detail; Method::lattice only
  bool thorough = false;   // a wider, slower search; for Method::paper, every start (section 5.1)
  Method method = Method::lattice;
  PaperOptions paper;
  bool same_start = false;  // the inputs' first points correspond
  // In degrees: how far one input may be turned to face another. None means any amount.
  std::optional<double> max_rotation;
};

// Throws std::invalid_argument, naming a setting that is out of range or that the method ignores.
void validate(const Options& options);

}  // namespace flexform::curves
