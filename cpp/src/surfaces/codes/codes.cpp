#include "flexform/surfaces/codes.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/job.hpp"
#include "surfaces/codes/coder.hpp"
#include "surfaces/mesh/clean.hpp"

namespace flexform::surfaces {
namespace {

constexpr std::size_t kProgressSteps = 10'000;

// From the welded points back to the vertices as the user numbered them.
SparseCodes for_vertices(const SparseCodes& welded, const CleanSurface& surface) {
  const Index count = static_cast<Index>(surface.vertices.size());
  SparseCodes codes;
  codes.options = welded.options;
  codes.starts.push_back(0);
  codes.objectives = codes.lambdas = Vector::Zero(count);
  codes.converged.assign(count, true);
  codes.first_copy = Indices::Constant(count, -1);
  codes.vertices.resize(count, 3);
  std::vector<std::pair<int, double>> entries;
  for (Index i = 0; i < count; ++i) {
    const int point = surface.point_of[i];
    codes.vertices.row(i) = point < 0 ? surface.vertices[i] : surface.mesh.points[point];
    entries.clear();
    if (point >= 0) {
      for (auto k = welded.starts[point]; k < welded.starts[point + 1]; ++k) {
        entries.emplace_back(surface.vertex_of[welded.rows[k]], welded.values[k]);
      }
      codes.objectives[i] = welded.objectives[point];
      codes.lambdas[i] = welded.lambdas[point];
      codes.converged[i] = welded.converged[point];
      codes.first_copy[i] = surface.vertex_of[point];
    }
    std::sort(entries.begin(), entries.end());
    for (const auto& [row, value] : entries) {
      codes.rows.push_back(row);
      codes.values.push_back(value);
    }
    codes.starts.push_back(static_cast<std::int64_t>(codes.rows.size()));
  }
  return codes;
}

}  // namespace

void validate(const CodeOptions& options) {
  if (options.model < CodeModel::affine || options.model > CodeModel::smce) {
    throw std::invalid_argument("the model is none of those in CodeModel");
  }
  if (options.solver < CodeSolver::exact || options.solver > CodeSolver::lbfgs) {
    throw std::invalid_argument("the solver is none of those in CodeSolver");
  }
  if (options.model == CodeModel::lp && options.solver != CodeSolver::exact) {
    throw std::invalid_argument("the linear program (eq. 7-8) is solved by the exact solver only");
  }
  if (!(options.penalty >= 1e-3 && options.penalty <= 1e3)) {
    throw std::invalid_argument("the penalty must be from 0.001 to 1000");
  }
  if (options.memory < 1) throw std::invalid_argument("the memory must be at least 1");
}

SparseCodes sparse_codes(const Surface& surface, const CodeOptions& options,
                         const Execution& execution) {
  validate(options);
  const Job job(execution, kProgressSteps);
  const CleanSurface cleaned = clean(surface);
  require_points(cleaned.mesh.size(), 4, "codes");
  const Graph graph = coding_graph(cleaned.mesh);
  std::vector<int> all(graph.size());
  std::iota(all.begin(), all.end(), 0);
  const Coder coder(cleaned.mesh.points, graph);
  return for_vertices(coder.code(all, options, kProgressSteps), cleaned);
}

}  // namespace flexform::surfaces
