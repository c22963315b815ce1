// Both dynamic programs against every pair of samplers, priced with the public group functions.
#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "curves/motions/frames.hpp"
#include "curves/paper/sampling.hpp"

using namespace flexform;
using namespace flexform::curves;

namespace {

using Rows = std::vector<Index>;
constexpr Index kMotions = 5;

Matrix random_walk(std::mt19937& random, Index dimension, bool closed) {
  std::normal_distribution<double> normal(0, 0.1);
  Matrix points = Matrix::Zero(2 * kMotions + 1, dimension);
  points(0, 0) = 1;
  for (Index i = 1; i < points.rows(); ++i) {
    for (Index c = 0; c < dimension; ++c) points(i, c) = points(i - 1, c) + normal(random);
  }
  if (closed) points.row(2 * kMotions) = points.row(0);
  return points;
}

void list_samplers(Rows rows, Index window, std::vector<Rows>& found) {
  const auto k = static_cast<Index>(rows.size());
  if (k > kMotions) {
    if (rows.back() == 2 * kMotions) found.push_back(rows);
    return;
  }
  rows.push_back(0);
  for (Index row = std::max(rows[k - 1] + 1, 2 * k - window); row <= 2 * k + window; ++row) {
    rows.back() = row;
    list_samplers(rows, window, found);
  }
}

double measure(const Matrix& points, Index from, Index to) {
  if (points.cols() > 2) return (points.row(to) - points.row(from)).norm();
  return std::abs((points(to, 0) - points(from, 0)) * (points(to, 1) + points(from, 1)) / 2);
}

struct Sampled {
  Representation curve;
  double penalty;
};

Sampled sampled(const Matrix& points, const Rows& rows) {
  Matrix chosen(rows.size(), points.cols());
  double penalty = 0;
  for (Index k = 0; k <= kMotions; ++k) {
    chosen.row(k) = points.row(rows[k]);
    if (k == 0) continue;
    penalty += std::abs(measure(points, 2 * k - 2, 2 * k) - measure(points, rows[k - 1], rows[k]));
  }
  return {represent(chosen, false, Frame::authors), penalty};
}

std::vector<Sampled> every_sampling(const Matrix& points, Index window) {
  std::vector<Rows> samplers;
  list_samplers({0}, window, samplers);
  std::vector<Sampled> all;
  for (const Rows& rows : samplers) all.push_back(sampled(points, rows));
  return all;
}

double objective(const Sampled& a, const Sampled& b, const PaperOptions& options) {
  return options.alpha * std::pow(a.curve.distance(b.curve), 2) +
         options.beta * (a.penalty + b.penalty);
}

void check_against_brute_force(const Matrix& a, const Matrix& b, const PaperOptions& options) {
  const auto of_b = every_sampling(b, options.window);
  double least = std::numeric_limits<double>::infinity();
  for (const Sampled& x :
       every_sampling(a, options.sampling == Sampling::both ? options.window : 0)) {
    for (const Sampled& y : of_b) least = std::min(least, objective(x, y, options));
  }
  const Samplers found = optimal_samplers(a, b, options);
  CHECK(std::abs(found.cost - least) < 1e-12);
  CHECK(std::abs(objective(sampled(a, found.a), sampled(b, found.b), options) - least) < 1e-12);
  CHECK(optimal_samplers(a, b, options, least + 1e-9).b == found.b);
  CHECK(optimal_samplers(a, b, options, least - 1e-9).b.empty());
}

}  // namespace

TEST_CASE("optimal sampling equals brute force") {
  std::mt19937 random(0);
  for (const Sampling sampling : {Sampling::optimal, Sampling::both}) {
    for (const Index dimension : {2, 3, 4}) {
      for (const int window : {0, 1, 2, 20}) {
        for (const double beta : {0.0, 0.1, 10.0}) {
          // Brute force is slow on two curves, and beyond space.
          const Index widest = sampling == Sampling::optimal ? 20 : dimension == 2 ? 2 : 1;
          if (window > widest || ((dimension == 4 || widest == window) && beta != 0.1)) continue;
          const bool closed = beta == 0.1;
          const Matrix a = random_walk(random, dimension, closed);
          check_against_brute_force(a, random_walk(random, dimension, closed),
                                    {sampling, 1.5, beta, window});
        }
      }
    }
  }
}
