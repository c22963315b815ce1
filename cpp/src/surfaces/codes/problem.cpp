#include "surfaces/codes/problem.hpp"

#include <cmath>

namespace flexform::surfaces {

double objective(const CodeProblem& problem, const std::vector<Term>& terms) {
  double cost = 0;
  Dual residual = -problem.target;
  for (const auto& [atom, coefficient] : terms) {
    cost += problem.atoms[atom].cost * std::abs(coefficient);
    residual += problem.atoms[atom].column * coefficient;
  }
  if (problem.softness == 0) return cost;
  return cost + residual.head<3>().squaredNorm() / (2 * problem.softness);
}

}  // namespace flexform::surfaces
