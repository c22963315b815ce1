#include "curves/statistics/members.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/job.hpp"
#include "curves/prepare/order.hpp"
#include "curves/statistics/chart.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

constexpr std::size_t kMedoidSample = 32;
constexpr double kTiedCost = 1e-6;
constexpr double kVanished = 1e-3;

}  // namespace

Members sorted_members(const std::vector<PreparedCurve>& curves, const std::vector<double>& weights,
                       bool keep_size) {
  Members members;
  for (std::size_t i = 0; i < curves.size(); ++i) members.push_back({&curves[i], weights[i], i});
  std::stable_sort(members.begin(), members.end(), [&](const Member& x, const Member& y) {
    if (precedes(*x.curve, *y.curve, keep_size)) return true;
    return !precedes(*y.curve, *x.curve, keep_size) && x.weight < y.weight;
  });
  return members;
}

Members representatives(const Members& members, std::size_t count) {
  double total = 0;
  for (const Member& member : members) total += member.weight;
  const auto steps = static_cast<double>(count);
  Members chosen;
  double before = 0.5;
  for (Member member : members) {
    const double after = before + member.weight / total * steps;
    if (members.size() > count)
      member.weight = total * (std::floor(after) - std::floor(before)) / steps;
    if (member.weight > 0) chosen.push_back(member);
    before = after;
  }
  return chosen;
}

PreparedCurve medoid(const Members& members, const Options& options) {
  Members marked;
  std::copy_if(members.begin(), members.end(), std::back_inserter(marked),
               [](const Member& member) {
                 return member.weight > 0 && member.curve->landmarks().at.size() > 0;
               });
  const Members chosen = representatives(marked.empty() ? members : marked, kMedoidSample);
  std::vector<PreparedCurve> sample;
  Vector weights(chosen.size());
  for (const Member& member : chosen) {
    weights[sample.size()] = member.weight;
    sample.push_back(*member.curve);
  }
  const Vector costs = Metric(options).pairwise(sample).cwiseAbs2().lazyProduct(weights);
  // Near ties, as between the two members of a pair, go to the first.
  Index best = 0;
  while (costs[best] > costs.minCoeff() * (1 + kTiedCost)) ++best;
  if (!options.keep_size) return sample[best];
  // The authors' frame suits curves of about the base's size, and the medoid's may be far from the
  // mean's.
  PreparedCurve::State state = sample[best].state();
  state.placement.length = 0;
  for (const Member& member : members) {
    state.placement.length += member.weight * member.curve->placement().length;
  }
  return {std::move(state), options};
}

// Sums run over fixed blocks, so that the thread count leaves no trace.
Estimate evaluate(const Members& members, const PreparedCurve& shape, const Options& options,
                  const Observer& observe) {
  const auto count = static_cast<Index>(members.size());
  const Index block = std::clamp<Index>(count / 256, 1, 8), blocks = (count + block - 1) / block;
  const auto matchers = make_matchers(options, blocks);
  const Chart chart(shape, options);
  std::vector<Registration> registrations(count);
  Matrix sums = Matrix::Zero(blocks, chart.space().size());
  Vector lengths(count), squares(count);
  parallel_ranges(count, block, [&](Index begin, Index end, int worker) {
    for (Index i = begin; i < end; ++i) {
      Observation seen = observe(chart, *matchers[worker], *members[i].curve);
      registrations[i] = std::move(seen.registration);
      sums.row(begin / block) += members[i].weight * seen.tangent.transpose();
      lengths[i] = seen.length;
      squares[i] = members[i].weight * seen.length * seen.length;
    }
  });
  return {shape, std::move(registrations), lengths, sums.colwise().sum().transpose(),
          squares.sum()};
}

std::optional<Matrix> step(const Estimate& estimate, const Options& options) {
  const Matrix points = Chart(estimate.shape, options).space().exp(estimate.gradient);
  // How much of the estimate is left. What is across it may only be the noise of a hopeless match.
  const auto chords = [](const Matrix& p) {
    return p.bottomRows(p.rows() - 1) - p.topRows(p.rows() - 1);
  };
  const Matrix& before = estimate.shape.samples();
  const double left =
      chords(points).cwiseProduct(chords(before)).sum() / chords(before).squaredNorm();
  if (!(left > (options.keep_size ? kSameShape : kVanished))) return std::nullopt;
  return (options.keep_size ? estimate.shape.placement().length : 1) * points;
}

bool negligible(double distance, const PreparedCurve& curve, const Options& options) {
  const double length = options.keep_size ? curve.placement().length : 1;
  return distance <= kSameShape * algorithm_of(options).unit(length);
}

}  // namespace flexform::curves
