#include "surfaces/codes/active_set.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace flexform::surfaces {
namespace {

constexpr double kViolation = 1e-9;  // as a share of the atom's cost
constexpr double kArtificialCost = 1e6;
constexpr int kMostPivots = 1000;
constexpr double kNever = std::numeric_limits<double>::infinity();

// Gaussian elimination with partial pivoting, which skips the system's many zeros. Column `size`
// holds the right side, then the answer.
bool eliminate(double (&system)[8][9], int size) {
  for (int k = 0; k < size; ++k) {
    int pivot = k;
    for (int i = k + 1; i < size; ++i) {
      if (std::abs(system[i][k]) > std::abs(system[pivot][k])) pivot = i;
    }
    if (system[pivot][k] == 0) return false;
    if (pivot != k) std::swap(system[pivot], system[k]);
    const double inverse = 1 / system[k][k];
    for (int i = k + 1; i < size; ++i) {
      const double factor = system[i][k] * inverse;
      if (factor == 0) continue;
      for (int j = k + 1; j <= size; ++j) system[i][j] -= factor * system[k][j];
    }
  }
  for (int k = size - 1; k >= 0; --k) {
    system[k][size] /= system[k][k];
    for (int i = 0; i < k; ++i) system[i][size] -= system[i][k] * system[k][size];
  }
  return std::isfinite(system[0][size]);
}

int dimension(const CodeProblem& problem) { return problem.sums_to_one ? 4 : 3; }

std::size_t equation_count(const CodeProblem& problem) {
  if (problem.sums_to_one) return 1;
  return problem.softness == 0 ? 3 : 0;
}

}  // namespace

void ActiveSetSolver::start(const CodeProblem& problem) {
  members_.clear();
  if (problem.sums_to_one) {
    members_.push_back({problem.atoms[0].column, problem.atoms[0].cost, 1, 1, 0});
  } else if (problem.softness == 0) {
    for (int axis = 0; axis < 3; ++axis) {
      const double sign = problem.target[axis] < 0 ? -1 : 1;
      members_.push_back({Dual::Unit(axis) * sign, kArtificialCost, sign, 0, -1});
    }
  }
  settle(problem);
}

// Solves  softness z + N weights = force,  N'z = the members' costs or zero.
bool ActiveSetSolver::solve_system(const CodeProblem& problem, const Dual& force, bool with_costs,
                                   Step& step) const {
  const int rows = dimension(problem), count = static_cast<int>(members_.size());
  const int size = rows + count;
  double system[8][9] = {};
  for (int d = 0; d < rows; ++d) {
    system[d][d] = d < 3 ? problem.softness : 0;
    system[d][size] = force[d];
    for (int k = 0; k < count; ++k) {
      system[d][rows + k] = system[rows + k][d] = members_[k].normal[d];
    }
  }
  for (int k = 0; k < count; ++k) system[rows + k][size] = with_costs ? members_[k].cost : 0;
  if (!eliminate(system, size)) return false;
  step.dual.setZero();
  for (int d = 0; d < rows; ++d) step.dual[d] = system[d][size];
  for (int k = 0; k < count; ++k) step.weights[k] = system[rows + k][size];
  return true;
}

// The optimum on the members alone, afresh, so that rounding errors do not pile up.
bool ActiveSetSolver::settle(const CodeProblem& problem) {
  Step step;
  if (!solve_system(problem, problem.target, true, step)) return false;
  dual_ = step.dual;
  for (std::size_t k = 0; k < members_.size(); ++k) members_[k].weight = step.weights[k];
  return true;
}

bool ActiveSetSolver::enter(const CodeProblem& problem, const Member& entering) {
  // With no more members than this, the equations leave no freedom: the step is an exchange.
  const std::size_t equations = equation_count(problem);
  do {
    Step step;
    if (!solve_system(problem, -entering.normal, false, step)) return false;
    const int count = static_cast<int>(members_.size());
    double largest = 0, length = kNever;
    for (int k = 0; k < count; ++k) largest = std::max(largest, std::abs(step.weights[k]));
    int leaving = -1;
    for (int k = 0; k < count; ++k) {
      if (step.weights[k] >= -1e-11 * largest) continue;
      const double until_zero = std::max(0.0, members_[k].weight) / -step.weights[k];
      if (until_zero < length) {
        length = until_zero;
        leaving = k;
      }
    }
    const double violation = entering.normal.dot(dual_) - entering.cost;
    const double rate = problem.softness * step.dual.head<3>().squaredNorm();
    if (count < dimension(problem) && rate > 0 && violation / rate <= length) break;
    if (leaving < 0) return false;
    dual_ += length * step.dual;
    for (int k = 0; k < count; ++k) members_[k].weight += length * step.weights[k];
    members_.erase(members_.begin() + leaving);
  } while (members_.size() >= equations);
  members_.push_back(entering);
  return settle(problem);
}

void ActiveSetSolver::solve(const CodeProblem& problem, CodeSolution& solution) {
  solution.converged = false;
  for (int pivot = 0; pivot < kMostPivots; ++pivot) {
    // Where the columns are long and nearly parallel, rounding alone can look like a violation.
    const double noise = 1e-14 * dual_.norm() * problem.target.norm();
    int worst = -1;
    double worst_ratio = 1 + kViolation;
    for (int k = 0; k < static_cast<int>(problem.atoms.size()); ++k) {
      const Atom& atom = problem.atoms[k];
      const double value = std::abs(atom.column.dot(dual_)) - noise;
      if (value <= worst_ratio * atom.cost) continue;
      const auto is_this = [k](const Member& member) { return member.atom == k; };
      if (std::any_of(members_.begin(), members_.end(), is_this)) continue;
      worst_ratio = value / atom.cost;
      worst = k;
    }
    solution.converged = worst < 0;
    if (worst < 0) break;
    const Atom& atom = problem.atoms[worst];
    const double sign = atom.column.dot(dual_) < 0 ? -1 : 1;
    if (!enter(problem, {atom.column * sign, atom.cost, sign, 0, worst})) break;
  }

  solution.dual = dual_;
  solution.terms.clear();
  for (const Member& member : members_) {
    if (member.atom < 0) {
      if (member.weight > 1e-6 * (1 + problem.target.norm())) solution.converged = false;
    } else if (std::abs(member.weight) > 1e-13) {
      solution.terms.push_back({member.atom, member.sign * member.weight});
    }
  }
}

}  // namespace flexform::surfaces
