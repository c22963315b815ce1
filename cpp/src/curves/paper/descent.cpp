#include "curves/paper/descent.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/job.hpp"
#include "curves/prepare/order.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/statistics/chart.hpp"

namespace flexform::curves {
namespace {

constexpr double kKeptBend = 0.75;

// The mean, moved as the nodes of the match are. Between two nodes the metric compares only a
// chord, and reading the member there straightens the mean. That keeps spikes from growing, but on
// a deeply lobed curve it can cost more than averaging gains.
Matrix displaced(const Chart& chart, const PreparedCurve& curve, const Correspondence& match) {
  const Options& options = chart.base().options();
  const Matrix moves =
      chart.points(curve, {match.on_b, match.rotation}) - read_points(chart.base(), match.on_a);
  Correspondence to_nodes = match;
  std::iota(to_nodes.on_b.begin(), to_nodes.on_b.end(), 0.0);
  return chart.base().samples() + read_rows(moves.topRows(moves.rows() - options.closed),
                                            at_samples_of_a(to_nodes, options), options.closed);
}

Observer observer(bool keep_bends) {
  return [keep_bends](const Chart& chart, Matcher& matcher, const PreparedCurve& curve) {
    const Correspondence match = matcher.match(chart.base(), curve);
    Registration registration{at_samples_of_a(match, curve.options()), match.rotation};
    Matrix points = chart.points(curve, registration);
    if (keep_bends) points += kKeptBend * (displaced(chart, curve, match) - points);
    return Observation{std::move(registration), chart.space().log(points), match.geodesic_length};
  };
}

// Goes on from `outcome`, and says whether the variance fell.
bool improve(Outcome& outcome, const Members& members, const Observer& observe,
             const Options& options, const MeanOptions& settings) {
  Estimate& best = outcome.estimate;
  const double first_variance = best.variance;
  const Texture texture = best.shape.state().texture;
  std::optional<Matrix> next = step(best, options);
  int stalls = 0;
  const auto converged = [&] {
    return stalls == kPatience || negligible(std::sqrt(best.variance), best.shape, options);
  };
  for (; next && !converged() && outcome.iterations < settings.max_iterations;
       ++outcome.iterations) {
    // The points stay the samples: resampling would make the estimate drift.
    Estimate estimate =
        evaluate(members, PreparedCurve::from_samples(*next, texture, options), options, observe);
    next = step(estimate, options);
    advance();
    stalls = estimate.variance < best.variance * (1 - settings.tolerance) ? 0 : stalls + 1;
    if (estimate.variance < best.variance) best = std::move(estimate);
  }
  outcome.converged = converged();
  return best.variance < first_variance;
}

}  // namespace

Observation observe_by_match(const Chart& chart, Matcher& matcher, const PreparedCurve& curve) {
  return observer(false)(chart, matcher, curve);
}

Outcome descend(const Members& members, const PreparedCurve& start, const Options& options,
                const MeanOptions& settings) {
  Outcome outcome{evaluate(members, start, options, observer(false)), 0, false};
  const bool moved = improve(outcome, members, observer(false), options, settings);
  // A start that is a mean already may stand, but a single member is no average.
  const bool is_a_member = std::any_of(members.begin(), members.end(), [&](const Member& member) {
    return are_copies(*member.curve, start);
  });
  if (outcome.converged && outcome.iterations > 0 && !moved && is_a_member) {
    outcome.estimate = evaluate(members, start, options, observer(true));
    improve(outcome, members, observer(true), options, settings);
  }
  return outcome;
}

}  // namespace flexform::curves
