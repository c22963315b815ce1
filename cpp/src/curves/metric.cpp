#include "flexform/curves/metric.hpp"

#include <optional>
#include <string>

#include "core/job.hpp"
#include "core/pair_matrix.hpp"
#include "curves/algorithm.hpp"
#include "curves/lattice/kernels/kernels.hpp"
#include "curves/match.hpp"
#include "curves/pins.hpp"
#include "flexform/error.hpp"

namespace flexform::curves {
namespace {

using Curves = std::vector<PreparedCurve>;

constexpr std::size_t kQuickPairsPerTask = 16;

Matrix distance_matrix(const Metric& metric, const Curves& rows, const Curves& columns,
                       bool triangle, const Execution& execution) {
  if (!rows.empty() && !columns.empty()) {
    metric.check(rows, rows[0].dimension());
    metric.check(columns, rows[0].dimension());
  }
  const Options& options = metric.options();
  const Algorithm& algorithm = algorithm_of(options);
  const PairLayout layout{rows.size(), columns.size(), triangle,
                          algorithm.quick(options) ? kQuickPairsPerTask : 1};
  return pair_matrix(layout, execution, [&] {
    const std::shared_ptr<Matcher> matcher = algorithm.make_matcher(options);
    return [&, matcher](std::size_t i, std::size_t j) {
      return matcher->distance(rows[i], columns[j]);
    };
  });
}

}  // namespace

Metric::Metric(const Options& options) : options_(options) { validate(options); }

bool Metric::symmetric() const { return algorithm_of(options_).symmetric(options_); }

Curves Metric::prepare(const std::vector<MatrixView>& curves, const Execution& execution) const {
  return prepare(curves, std::vector<Matrix>(curves.size()), execution);
}

Curves Metric::prepare(const std::vector<MatrixView>& curves, const std::vector<Matrix>& landmarks,
                       const Execution& execution) const {
  if (landmarks.size() != curves.size())
    throw std::invalid_argument("each curve needs an entry in the landmarks");
  std::vector<std::optional<PreparedCurve>> slots(curves.size());
  const Job job(execution, curves.size());
  for_each_shape(curves.size(),
                 [&](std::size_t i, int) { slots[i] = prepare(curves[i], landmarks[i]); });
  Curves prepared;
  prepared.reserve(slots.size());
  for (auto& slot : slots) prepared.push_back(std::move(*slot));
  if (!prepared.empty()) check(prepared, prepared[0].dimension());
  return prepared;
}

void Metric::check(const Curves& curves, Index dimension) const {
  const PreparedCurve* first_marked = nullptr;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (!curves[i].suits(options_)) {
      throw ShapeError(i,
                       "it was prepared by a metric with other settings; pass its points instead");
    }
    if (curves[i].dimension() != dimension) {
      throw ShapeError(i, "mixed dimensions: it has " + std::to_string(curves[i].dimension()) +
                              " coordinates, and the first curve has " + std::to_string(dimension));
    }
    if (curves[i].landmarks().at.size() == 0) continue;
    if (!first_marked) first_marked = &curves[i];
    try {
      pin_orders(curves[i], *first_marked, options_);
    } catch (const std::invalid_argument& error) {
      throw ShapeError(i, std::string("beside the first curve with landmarks: ") + error.what());
    }
  }
}

double Metric::distance(const PreparedCurve& a, const PreparedCurve& b,
                        const Execution& execution) const {
  check({a, b}, a.dimension());
  const Job job(execution);
  return algorithm_of(options_).make_matcher(options_)->distance(a, b);
}

Match Metric::match(const PreparedCurve& a, const PreparedCurve& b,
                    const Execution& execution) const {
  check({a, b}, a.dimension());
  const Job job(execution);
  const auto matcher = algorithm_of(options_).make_matcher(options_);
  const Correspondence path = matcher->match(a, b);
  return describe_match(a, b, path, matcher->points(a, b, path), options_);
}

Matrix Metric::pairwise(const Curves& curves, const Execution& execution) const {
  return distance_matrix(*this, curves, curves, symmetric(), execution);
}

Matrix Metric::pairwise(const Curves& rows, const Curves& columns,
                        const Execution& execution) const {
  return distance_matrix(*this, rows, columns, false, execution);
}

const char* vector_path() { return kernels::chosen().name; }

}  // namespace flexform::curves
