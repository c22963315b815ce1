// Each code is solved among the nearest vertices, and the search widens until the dual solution
// proves that no farther vertex can improve it. No table of geodesic distances is ever made.
#include "surfaces/codes/coder.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"
#include "surfaces/codes/active_set.hpp"
#include "surfaces/codes/lbfgs.hpp"

namespace flexform::surfaces {
namespace {

constexpr std::size_t kFirstAtoms = 8;
// Widening is cheaper than pricing the whole surface, up to about here.
constexpr std::size_t kAtomsBeforePricing = 48;
// In a sample, these many nearest samples take the place of a vertex's edges.
constexpr std::size_t kSampleNeighbours = 6;
constexpr double kSmceLambda = 0.1;
constexpr Index kPointsATask = 64;

struct Column {
  std::vector<std::pair<int, double>> entries;
  double objective = 0, lambda = 0;
  bool converged = true;
};

}  // namespace

class Coder::Worker {
 public:
  Worker(const Coder& coder, const std::vector<int>& place_of, bool sampled,
         const CodeOptions& options)
      : coder_(coder),
        place_of_(place_of),
        sampled_(sampled),
        options_(options),
        front_(coder.graph_) {
    if (options.solver == CodeSolver::exact) {
      solver_ = std::make_unique<ActiveSetSolver>();
    } else {
      solver_ = std::make_unique<LbfgsSolver>(options.memory);
    }
  }

  void code(int point, Column& column) {
    const CodeModel model = options_.model;
    const bool linear_program = model == CodeModel::lp;
    column.entries.clear();
    if (!pose_problem(point)) {
      column = {{}, 0, 0, model == CodeModel::sparse};
      return;
    }
    solver_->start(problem_);
    while (true) {
      solver_->solve(problem_, solution_);
      const double enough = sufficient_radius();
      if (front_.radius() >= enough) break;
      const std::size_t count = problem_.atoms.size();
      if (count >= kAtomsBeforePricing) checkpoint();
      if (count >= kAtomsBeforePricing && model != CodeModel::smce) {
        if (!pricing_) pricing_ = &coder_.pricing();
        if (!pricing_->may_improve(source_, valuation(), front_)) break;
      }
      widen(count + count / 2 + 1, enough);
    }

    column.lambda = lambda();
    column.converged = solution_.converged;
    column.objective = objective(problem_, solution_.terms) * unit_;
    if (!linear_program) column.objective *= column.lambda;
    if (!std::isfinite(column.objective) || (linear_program && !column.converged)) {
      column = {{}, 0, column.lambda, false};
      return;
    }
    for (const auto& [atom, coefficient] : solution_.terms) {
      column.entries.emplace_back(place_of_[problem_.atoms[atom].point], coefficient);
    }
    std::sort(column.entries.begin(), column.entries.end());
  }

 private:
  double lambda() const {
    if (options_.model == CodeModel::lp) return 0;
    if (options_.model == CodeModel::smce) return kSmceLambda * options_.penalty / unit_;
    return options_.penalty * unit_;
  }

  // Lengths are in units of the mean edge, so that one set of tolerances serves every mesh. False
  // if no other point can be reached.
  bool pose_problem(int point) {
    source_ = point;
    front_.restart(point);
    front_.next();
    problem_.atoms.clear();
    unit_ = 1;
    widen(kFirstAtoms, kInfinity);
    if (problem_.atoms.empty()) return false;

    double sum = 0;
    if (sampled_) {
      const std::size_t count = std::min(kSampleNeighbours, problem_.atoms.size());
      for (std::size_t k = 0; k < count; ++k) sum += problem_.atoms[k].cost / count;
    } else {
      const Graph::Edges edges = coder_.graph_.edges(point);
      for (const Edge& edge : edges) sum += edge.length / edges.size();
    }
    unit_ = sum;
    for (Atom& atom : problem_.atoms) atom = make_atom(atom.point);

    const CodeModel model = options_.model;
    problem_.sums_to_one = model == CodeModel::affine || model == CodeModel::smce;
    problem_.softness = options_.penalty * (model == CodeModel::smce ? kSmceLambda : 1);
    if (model == CodeModel::lp) problem_.softness = 0;
    problem_.target = Dual::Unit(3);
    if (!problem_.sums_to_one) problem_.target << coder_.points_[point] / unit_, 0;
    return true;
  }

  Atom make_atom(int point) const {
    const Point& there = coder_.points_[point];
    const Point offset = there - coder_.points_[source_];
    Atom atom{Dual::Ones(), front_.distances()[point] / unit_, point};
    if (options_.model == CodeModel::affine) {
      atom.column.head<3>() = offset / unit_;
    } else if (options_.model == CodeModel::smce) {
      atom.column.head<3>() = offset.normalized();  // eq. 2
    } else {
      atom.column << there / unit_, 0;
    }
    return atom;
  }

  void widen(std::size_t atoms, double radius) {
    while (problem_.atoms.size() < atoms && front_.radius() < radius) {
      const int point = front_.next();
      if (place_of_[point] >= 0) problem_.atoms.push_back(make_atom(point));
    }
  }

  Valuation valuation() const {
    return {unit_ * problem_.target.dot(solution_.dual), solution_.dual.head<3>()};
  }

  // Beyond this geodesic distance, every dual constraint holds, since no path is shorter than the
  // straight line.
  double sufficient_radius() const {
    const auto [offset, slope] = valuation();
    if (options_.model == CodeModel::smce) return std::abs(offset) + unit_ * slope.norm();
    return slope.norm() < 1 ? std::abs(offset) / (1 - slope.norm()) : kInfinity;
  }

  const Coder& coder_;
  const std::vector<int>& place_of_;
  const bool sampled_;
  const CodeOptions options_;
  const Pricing* pricing_ = nullptr;
  Wavefront front_;
  std::unique_ptr<CodeSolverBase> solver_;
  CodeProblem problem_;
  CodeSolution solution_;
  int source_ = 0;
  double unit_ = 1;
};

const Pricing& Coder::pricing() const {
  const std::lock_guard<std::mutex> lock(pricing_mutex_);
  if (!pricing_) pricing_ = std::make_unique<const Pricing>(points_, graph_);
  return *pricing_;
}

SparseCodes Coder::code(const std::vector<int>& sample, const CodeOptions& options,
                        std::size_t progress) const {
  const Index count = static_cast<Index>(sample.size());
  std::vector<int> place_of(points_.size(), -1);
  for (int place = 0; place < count; ++place) place_of[sample[place]] = place;

  std::vector<Column> columns(count);
  std::vector<std::unique_ptr<Worker>> workers(worker_count(count));
  parallel_ranges(count, kPointsATask, [&](Index begin, Index end, int index) {
    auto& worker = workers[index];
    const bool sampled = sample.size() < points_.size();
    if (!worker) worker = std::make_unique<Worker>(*this, place_of, sampled, options);
    for (Index place = begin; place < end; ++place) worker->code(sample[place], columns[place]);
    advance(end * progress / count - begin * progress / count);
  });

  SparseCodes codes;
  codes.options = options;
  codes.starts.push_back(0);
  codes.objectives.resize(count);
  codes.lambdas.resize(count);
  for (Index place = 0; place < count; ++place) {
    const Column& column = columns[place];
    for (const auto& [row, value] : column.entries) {
      codes.rows.push_back(row);
      codes.values.push_back(value);
    }
    codes.starts.push_back(static_cast<std::int64_t>(codes.rows.size()));
    codes.objectives[place] = column.objective;
    codes.lambdas[place] = column.lambda;
    codes.converged.push_back(column.converged);
  }
  return codes;
}

Graph coding_graph(const Mesh& mesh) {
  return mesh.triangles.empty() ? neighbour_graph(mesh.points) : edge_graph(mesh);
}

}  // namespace flexform::surfaces
