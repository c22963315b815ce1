// For multipliers c and a stiffness w, the smooth convex function of the dual z is
//   sum_d softness_d z_d^2 / 2 - target . z + sum_k shrink(c_k + w a_k . z, w cost_k)^2 / (2 w).
// At its minimum, the shrunk values are the next multipliers: a proximal step on the code itself.
#include "surfaces/codes/lbfgs.hpp"

#include <algorithm>
#include <cmath>

namespace flexform::surfaces {
namespace {

constexpr double kGap = 1e-6;  // between the primal and the dual objective, relative
constexpr double kSufficientDecrease = 1e-4, kCurvature = 0.1;  // Wolfe's two constants
constexpr int kMostRounds = 200, kMostSteps = 200, kMostTrials = 100;

double next_multiplier(const Atom& atom, double multiplier, double stiffness, const Dual& dual) {
  const double moved = multiplier + stiffness * atom.column.dot(dual);
  return std::copysign(std::max(0.0, std::abs(moved) - stiffness * atom.cost), moved);
}

}  // namespace

void LbfgsSolver::start(const CodeProblem& problem) {
  working_.clear();
  const int first = std::min(6, static_cast<int>(problem.atoms.size()));
  for (int atom = 0; atom < first; ++atom) working_.push_back({atom, 0});
  dual_.setZero();
}

LbfgsSolver::Evaluation LbfgsSolver::evaluate(const CodeProblem& problem, const Dual& at) const {
  Dual gradient = -problem.target;
  gradient.head<3>() += problem.softness * at.head<3>();
  for (const auto& [index, multiplier] : working_) {
    const Atom& atom = problem.atoms[index];
    gradient += atom.column * next_multiplier(atom, multiplier, stiffness_, at);
  }
  return {at, gradient};
}

// Eq. 5 and 6, by the two-loop recursion.
Dual LbfgsSolver::direction(const Dual& gradient) {
  Dual result = -gradient;
  for (auto update = updates_.rbegin(); update != updates_.rend(); ++update) {
    update->alpha = update->rho * update->step.dot(result);
    result -= update->alpha * update->change;
  }
  result /= stiffness_;
  for (const Update& update : updates_) {
    result += (update.alpha - update.rho * update.change.dot(result)) * update.step;
  }
  return result;
}

// Finds a step of eq. 4 that meets the Wolfe conditions. As the function is convex, a slope still
// below kSufficientDecrease times the first implies the decrease, which spares subtracting nearly
// equal values.
bool LbfgsSolver::search_line(const CodeProblem& problem, const Dual& direction,
                              Evaluation& point) const {
  const double first_slope = point.gradient.dot(direction);
  if (!(first_slope < 0)) return false;
  constexpr double kAim = 2 * kSufficientDecrease;
  double low = 0, low_share = 1, high = 0, high_share = 0, length = 1;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    const Evaluation next = evaluate(problem, point.at + length * direction);
    const double share = next.gradient.dot(direction) / first_slope;
    if (share > kCurvature) {
      low = length;
      low_share = share;
    } else if (share >= kSufficientDecrease) {
      point = next;
      return true;
    } else {
      high = length;
      high_share = share;
    }
    const double secant = (low_share - kAim) / (low_share - high_share);
    length = high == 0 ? 4 * length : low + (high - low) * (trial % 3 == 2 ? 0.5 : secant);
  }
  return false;
}

void LbfgsSolver::minimise(const CodeProblem& problem) {
  updates_.clear();
  Evaluation point = evaluate(problem, dual_);
  for (int step = 0; step < kMostSteps && point.gradient.norm() > kGap / 30; ++step) {
    const Evaluation before = point;
    if (!search_line(problem, direction(point.gradient), point)) break;
    const Dual moved = point.at - before.at, change = point.gradient - before.gradient;
    if (!(moved.dot(change) > 0)) break;
    if (static_cast<int>(updates_.size()) == memory_) updates_.erase(updates_.begin());
    updates_.push_back({moved, change, 1 / moved.dot(change), 0});
  }
  dual_ = point.at;
}

void LbfgsSolver::solve(const CodeProblem& problem, CodeSolution& solution) {
  solution.converged = false;
  stiffness_ = 10;
  for (int round = 0; round < kMostRounds && !solution.converged; ++round) {
    minimise(problem);
    solution.terms.clear();
    double sum = 0;
    for (Term& term : working_) {
      term.coefficient =
          next_multiplier(problem.atoms[term.atom], term.coefficient, stiffness_, dual_);
      if (term.coefficient != 0) solution.terms.push_back(term);
      sum += term.coefficient;
    }
    if (problem.sums_to_one) {
      for (Term& term : solution.terms) term.coefficient /= sum;
    }

    int worst = 0;
    double excess = 0;
    for (int k = 0; k < static_cast<int>(problem.atoms.size()); ++k) {
      const double ratio = std::abs(problem.atoms[k].column.dot(dual_)) / problem.atoms[k].cost;
      if (ratio <= excess) continue;
      excess = ratio;
      worst = k;
    }
    // Shrunk until it is feasible, the dual gives a lower bound on the optimum.
    solution.dual = dual_ / std::max(1.0, excess);
    const double bound = problem.target.dot(solution.dual) -
                         problem.softness * solution.dual.head<3>().squaredNorm() / 2;
    const double value = objective(problem, solution.terms);
    solution.converged = std::abs(value - bound) <= kGap * value;

    const auto is_worst = [worst](const Term& term) { return term.atom == worst; };
    if (excess > 1 && std::none_of(working_.begin(), working_.end(), is_worst)) {
      working_.push_back({worst, 0});
    } else {
      stiffness_ = std::min(4 * stiffness_, 1e4);
    }
  }
}

}  // namespace flexform::surfaces
