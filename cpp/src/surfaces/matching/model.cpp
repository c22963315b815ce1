#include "surfaces/matching/model.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/job.hpp"
#include "surfaces/mesh/clean.hpp"
#include "surfaces/mesh/cloud.hpp"
#include "surfaces/mesh/orient.hpp"
#include "surfaces/mesh/pieces.hpp"
#include "surfaces/mesh/smoothing.hpp"
#include "surfaces/mesh/subdivide.hpp"
#include "surfaces/spectral/eigensolver.hpp"

namespace flexform::surfaces {
namespace {

constexpr std::size_t kMostPieces = 500;

int nearest_in(const Points& points, int begin, int end, const Point& query) {
  const auto nearer = [&](const Point& a, const Point& b) {
    return (a - query).squaredNorm() < (b - query).squaredNorm();
  };
  return static_cast<int>(std::min_element(points.begin() + begin, points.begin() + end, nearer) -
                          points.begin());
}

// One mesh, in which a bridge joins each piece to a larger one where they come close. `sources`
// gets each point's number in the whole.
Mesh join(std::vector<Piece> pieces, std::vector<int>& sources, std::vector<Link>& bridges) {
  pieces.erase(std::remove_if(pieces.begin(), pieces.end(),
                              [](const Piece& piece) { return piece.mesh.triangles.empty(); }),
               pieces.end());
  if (pieces.size() > kMostPieces) {
    throw std::invalid_argument("it falls into " + std::to_string(pieces.size()) +
                                " separate pieces; matching takes up to " +
                                std::to_string(kMostPieces));
  }
  Mesh mesh;
  for (const Piece& piece : pieces) {
    checkpoint();
    const int first = mesh.size();
    mesh.points.insert(mesh.points.end(), piece.mesh.points.begin(), piece.mesh.points.end());
    sources.insert(sources.end(), piece.points.begin(), piece.points.end());
    for (Triangle triangle : piece.mesh.triangles) {
      for (int& corner : triangle.corners) corner += first;
      mesh.triangles.push_back(triangle);
    }
    if (first == 0) continue;
    Point here = Point::Zero();
    for (const Point& point : piece.mesh.points) here += point / piece.mesh.size();
    Link bridge;
    for (int round = 0; round < 3; ++round) {
      bridge.first = nearest_in(mesh.points, 0, first, here);
      bridge.second = nearest_in(mesh.points, first, mesh.size(), mesh.points[bridge.first]);
      here = mesh.points[bridge.second];
    }
    bridges.push_back(bridge);
  }
  return mesh;
}

Samples make_samples(const FloatMatrix& modes, const std::vector<int>& points,
                     const std::vector<float>& areas) {
  Samples samples{modes(points, Eigen::all), {}, {}};
  samples.weighted_modes =
      Eigen::Map<const Eigen::VectorXf>(areas.data(), areas.size()).asDiagonal() * samples.modes;
  samples.gram = transposed_float_product(samples.weighted_modes, samples.modes).cast<double>();
  return samples;
}

Graph join_samples(const MatchModel::Data& data) {
  Points positions;
  for (const int point : data.samples) positions.push_back(data.points[point]);
  std::vector<Link> links;
  for (int point = 0; point < data.graph.size(); ++point) {
    for (const Edge& edge : data.graph.edges(point)) {
      const Link link{data.cell_of[point], data.cell_of[edge.to]};
      if (link.first < link.second) links.push_back(link);
    }
  }
  return {positions, links};
}

FloatMatrix turnings_of(const Mesh& mesh, const FloatMatrix& modes, const std::vector<int>& cell_of,
                        Index cells) {
  FloatMatrix turnings = FloatMatrix::Zero(cells, kTurningModes * (kTurningModes - 1) / 2);
  using Values = Eigen::Matrix<float, 1, kTurningModes>;
  Eigen::RowVectorXf wedge(turnings.cols());
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    const Values u = (modes.row(b) - modes.row(a)).segment<kTurningModes>(1);
    const Values v = (modes.row(c) - modes.row(a)).segment<kTurningModes>(1);
    for (int i = 0, pair = 0; i < kTurningModes; ++i) {
      for (int j = 0; j < i; ++j) wedge[pair++] = u[i] * v[j] - u[j] * v[i];
    }
    wedge *= static_cast<float>(triangle.weight);
    for (const int corner : triangle.corners) turnings.row(cell_of[corner]) += wedge;
  }
  return turnings;
}

void add_samples(MatchModel::Data& data, const Mesh& mesh, const std::vector<double>& masses) {
  FarthestPoints sampler(data.points, data.graph);
  const std::vector<int> coarse_points = sampler.extend(kCoarseSamples);
  const std::vector<int> coarse_cell_of = sampler.cell_of();
  data.samples = sampler.extend(kFineSamples);
  data.cell_of = sampler.cell_of();
  const int fine = static_cast<int>(data.samples.size());
  const int coarse = static_cast<int>(coarse_points.size());
  for (const int point : data.samples) data.coarse_of.push_back(coarse_cell_of[point]);

  std::vector<float> fine_areas(fine, 0), coarse_areas(coarse, 0);
  for (int point = 0; point < mesh.size(); ++point) {
    fine_areas[data.cell_of[point]] += static_cast<float>(masses[point]);
    coarse_areas[coarse_cell_of[point]] += static_cast<float>(masses[point]);
  }
  data.fine = make_samples(data.modes, data.samples, fine_areas);
  data.coarse = make_samples(data.modes, coarse_points, coarse_areas);
  data.turnings = turnings_of(mesh, data.modes, coarse_cell_of, coarse);

  // Paths between the samples cost the same however fine the mesh is.
  data.sample_graph = join_samples(data);
  Wavefront front(data.sample_graph);
  data.geodesics.resize(fine, coarse);
  for (int i = 0; i < coarse; ++i) {
    front.restart(i);
    data.geodesics.col(i) = Eigen::Map<const Vector>(front.finish().data(), fine).cast<float>();
  }
  data.geodesics /= data.geodesics.topRows(coarse).mean();
}

}  // namespace

MatchModel::Data::Data(const Surface& surface, int smoothing) {
  CleanSurface cleaned = clean(surface);
  require_points(cleaned.mesh.size(), 4, "correspondences");
  const bool cloud = cleaned.mesh.triangles.empty();
  triangulate_cloud(cleaned.mesh);
  std::vector<int> sources;
  std::vector<Link> bridges;
  Mesh mesh = join(main_pieces(cleaned.mesh), sources, bridges);

  vertices = std::move(cleaned.vertices);
  const Points given = mesh.points;
  split_long_edges(mesh, mesh.area());
  require_points(mesh.size(), kMatchModes, "correspondences");
  point_of = nearest_points(given, vertices);
  for (const int point : nearest_points(given, mesh.points)) {
    vertex_of.push_back(cleaned.vertex_of[sources[point]]);
  }
  smooth(mesh, smoothing);
  orient(mesh, cloud);
  const double size = std::sqrt(mesh.area());
  for (Point& point : mesh.points) point /= size;

  Laplacian laplacian(mesh, bridges);
  const Modes lowest = lowest_modes(laplacian, kMatchModes - 1);
  eigenvalues = lowest.values.head(kMatchModes);
  modes = lowest.vectors.leftCols(kMatchModes).cast<float>();
  points = mesh.points;
  graph = std::move(laplacian.stiffness.graph);
  coder.emplace(points, graph);
  add_samples(*this, mesh, laplacian.masses);
}

const MatchModel::Data& MatchModel::data() const {
  if (!data_) throw std::invalid_argument("the MatchModel is empty: it may have been moved from");
  return *data_;
}

Vector MatchModel::eigenvalues() const { return data().eigenvalues.tail(kMatchModes - 1); }

MatchModel::MatchModel(std::shared_ptr<const Data> data) : data_(std::move(data)) {
  if (!data_) throw std::invalid_argument("a MatchModel cannot be made from a null pointer");
}

MatchModel::MatchModel(const Surface& surface, int smoothing, const Execution& execution) {
  validate(SpectrumOptions{1, smoothing});
  const Job job(execution);
  data_ = std::make_shared<const Data>(surface, smoothing);
}

std::vector<MatchModel> match_models(const std::vector<Surface>& surfaces, int smoothing,
                                     const Execution& execution) {
  validate(SpectrumOptions{1, smoothing});
  std::vector<std::shared_ptr<const MatchModel::Data>> all(surfaces.size());
  const Job job(execution, surfaces.size());
  for_each_shape(surfaces.size(), [&](std::size_t index, int) {
    all[index] = std::make_shared<const MatchModel::Data>(surfaces[index], smoothing);
  });
  return std::vector<MatchModel>(all.begin(), all.end());
}

}  // namespace flexform::surfaces
