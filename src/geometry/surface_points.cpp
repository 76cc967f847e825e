#include "src/geometry/surface_points.hpp"

#include <stdexcept>
#include <unordered_map>

#include "physics/random.hpp"
#include "physics/tuned.hpp"
#include "src/comm/partition.hpp"
#include "src/geometry/rays.hpp"

namespace tuisku {
namespace {

constexpr double most_rays = 1e10;

/// In cells. Each round of Lloyd's algorithm reaches two, and the chance that a sample's choice as a site rests on one
/// eight cells away is far below one in a million.
constexpr int piece_margin = 16;

/// Samples lie on a lattice, so distances are often equal. If rounding chose between those, each compiler would place
/// other points.
constexpr double tie = 1e-9;

/// The window in pieces at least twice as wide as their margin. Ranks past the last piece get none.
Bounds piece_of(const Bounds& window, int rank, int ranks) {
  const Real3 size = window.high - window.low;
  Int3 most{};
  for (int a = 0; a < 3; ++a) most[a] = int(std::clamp(size[a] / (2 * piece_margin), 1.0, 1e6));
  const Int3 parts = choose_parts(most, ranks), at = unravel(rank, parts);
  Bounds piece;
  for (int a = 0; a < 3 && rank < product(parts); ++a) {
    const auto cut = [&](int n) {
      return n == 0 ? -never : (n == parts[a] ? never : window.low[a] + size[a] * n / parts[a]);
    };
    piece.low[a] = cut(at[a]);
    piece.high[a] = cut(at[a] + 1);
  }
  return piece;
}

/// Finds the nearest of some sites, within one cell.
class Sites {
 public:
  void add(const Real3& x) {
    by_cell_[key(x, {})].push_back(int(sites_.size()));
    sites_.push_back(x);
  }
  [[nodiscard]] const std::vector<Real3>& all() const { return sites_; }

  /// −1 if none is within `reach`, which is at most 1.
  [[nodiscard]] int nearest(const Real3& x, double reach) const {
    int best = -1;
    double least = reach * reach;
    // Bins are two cells wide, so the eight around x cover one cell in every direction.
    for_each_index({{}, {2, 2, 2}}, [&](const Int3& side) {
      const auto bin = by_cell_.find(key(x - Real3{1, 1, 1}, side));
      if (bin == by_cell_.end()) return;
      for (const int site : bin->second) {
        const double distance = dot(x - sites_[site], x - sites_[site]);
        if (distance > least + (site < best ? tie : -tie)) continue;
        least = distance;
        best = site;
      }
    });
    return best;
  }

 private:
  static std::uint64_t key(const Real3& x, const Int3& side) {
    std::uint64_t key = 0;
    for (int a = 0; a < 3; ++a) key = key * 2097143 + std::uint64_t(std::int64_t(std::floor(x[a] / 2)) + side[a]);
    return key;
  }

  std::vector<Real3> sites_;
  std::unordered_map<std::uint64_t, std::vector<int>> by_cell_;
};

/// Samples taken in random order, each unless one taken before is too near. The spacing gives a site to each cell's
/// area of a surface, or each cell's length of a curve.
Sites scatter_sites(const std::vector<Sample>& samples, int dimensions) {
  std::vector<std::pair<double, Real3>> order;
  order.reserve(samples.size());
  for (const Sample& sample : samples) order.emplace_back(sample.priority, sample.x);
  std::sort(order.begin(), order.end());
  Sites sites;
  for (const auto& [priority, x] : order)
    if (sites.nearest(x, dimensions == 3 ? tuned::point_spacing : 0.7) < 0) sites.add(x);
  return sites;
}

/// Z times the area. Interpolation falls short of the kink in a charged sheet's potential by h p(1 − p) for a sheet
/// at height p in a layer of cells, and by h/6, the mean of that, for one that runs aslant.
double sheet_term(const Sample& sample, const Mesh& mesh, SurfaceFit fit) {
  const double least = tuned::least_sheet_term;
  double share = 1.0 / 6;
  for (int a = 0; a < 3; ++a) {
    const double p = sample.x[a] - std::floor(sample.x[a]), aligned = std::pow(sample.normal[a], 256);
    share += aligned * (std::max(p * (1 - p), least) - 1.0 / 6);
  }
  return (fit == SurfaceFit::charge ? share : least) * norm(sample.normal * mesh.h);
}

/// A compact patch of about one cell.
struct Group {
  const Sample* middle;
  double area;
  Triple<float> outward;
};

std::vector<Group> group_samples(const std::vector<Sample>& samples, const Mesh& mesh, const Exposure& is_exposed) {
  Sites sites = scatter_sites(samples, mesh.dimensions());
  std::vector<int> site_of(samples.size());
  std::vector<double> area;
  // Lloyd's algorithm: each site moves to the centre of the samples nearest to it.
  for (int round = 0; round < tuned::lloyd_rounds; ++round) {
    std::vector<Real3> moment(sites.all().size());
    area.assign(moment.size(), 0);
    for (std::size_t n = 0; n < samples.size(); ++n) {
      if (const int site = sites.nearest(samples[n].x, 1); site >= 0) site_of[n] = site;
      area[site_of[n]] += samples[n].area;
      moment[site_of[n]] = moment[site_of[n]] + samples[n].area * samples[n].x;
    }
    Sites moved;
    for (std::size_t s = 0; s < area.size(); ++s) moved.add(area[s] > 0 ? (1 / area[s]) * moment[s] : sites.all()[s]);
    sites = std::move(moved);
  }

  std::vector<const Sample*> chosen(area.size());
  std::vector<Triple<float>> outward(area.size());
  for (std::size_t n = 0; n < samples.size(); ++n) {
    for (const Real3& normal : {samples[n].normal, -1 * samples[n].normal})
      if (is_exposed && is_exposed(samples[n], normal))
        for (int a = 0; a < 3; ++a) outward[site_of[n]][a] += float(samples[n].area * normal[a]);
    const Real3& centre = sites.all()[site_of[n]];
    const Sample*& best = chosen[site_of[n]];
    if (best == nullptr || norm(samples[n].x - centre) < norm(best->x - centre) - tie) best = &samples[n];
  }
  std::vector<Group> groups;
  for (std::size_t s = 0; s < area.size(); ++s)
    if (area[s] > 0) groups.push_back({chosen[s], area[s], outward[s]});
  return groups;
}

}  // namespace

Survey survey_surface(const Tree& conductor, const Mesh& mesh, std::int64_t most, Detail detail, int rank, int ranks) {
  constexpr std::array<double, 4> points_per_cell{0, 1, 1.04, 1.06};  // of surface, by dimensions
  const double points_per_ray = points_per_cell[mesh.dimensions()] * std::pow(rays_per_edge, 1 - mesh.dimensions());
  const Rays rays(conductor, mesh);
  double count = 0;
  for (const Rays::Row& row : rays.rows()) count += double(row.rays.size());
  if (count > most_rays)
    throw std::invalid_argument("spans more than about 14,000 cells along two axes, the limit; use fewer cells");
  Survey survey{std::vector<std::int64_t>(rays.rows().size())};
  std::int64_t found = 0;
  for (std::size_t n = 0, turn = 0; n < rays.rows().size() && found <= most; ++n) {
    const Rays::Row& row = rays.rows()[n];
    const int stride = detail == Detail::rough ? std::min(row.family / 32 | 1, 61) : 1;
    if (n % stride != 0 || int(turn++ % ranks) != rank) continue;
    rays.cast(row, [&](const Sample& sample) {
      survey.by_row[n] += stride;
      survey.points += stride * points_per_ray * std::abs(unit(sample.normal * mesh.h)[row.axis]);
    });
    found += survey.by_row[n];
  }
  return survey;
}

Samples sample_surface(const Tree& conductor, const Mesh& mesh, const Survey& survey, int rank, int ranks) {
  const Rays rays(conductor, mesh);
  Samples samples{{}, piece_of(rays.kept(), rank, ranks)};
  Random random;
  for (std::size_t n = 0; n < rays.rows().size(); ++n) {
    const Rays::Row& row = rays.rows()[n];
    const double at = (row.rays.low[row.across] + 0.5) * row.pitch[row.across];
    if (survey.by_row[n] == 0 || at < samples.own.low[row.across] - piece_margin ||
        at > samples.own.high[row.across] + piece_margin) {
      random.skip(survey.by_row[n]);
      continue;
    }
    rays.cast(row, [&](Sample sample) {
      sample.priority = random.uniform();
      if (samples.own.distance(sample.x) <= piece_margin) samples.near.push_back(sample);
    });
  }
  return samples;
}

std::vector<SurfacePoint> place_points(const Samples& piece, const Mesh& mesh, int conductor, SurfaceFit fit,
                                       const std::function<int(const Sample&)>& exposed_sides,
                                       const Exposure& is_pressed) {
  std::vector<SurfacePoint> points;
  for (const auto& [sample, area, outward] : group_samples(piece.near, mesh, is_pressed))
    if (piece.owns(sample->x))
      points.push_back({sample->x,
                        sheet_term(*sample, mesh, fit) / area,
                        conductor,
                        area,
                        exposed_sides ? area * exposed_sides(*sample) : 0,
                        {},
                        {},
                        outward});
  return points;
}

std::vector<SurfacePoint> place_coated_points(const Samples& piece, const Mesh& mesh, int conductor, SurfaceFit fit,
                                              const Exposure& is_exposed, const Exposure& is_pressed) {
  std::vector<SurfacePoint> points;
  Sites sites;
  for (const auto& [sample, area, outward] : group_samples(piece.near, mesh, is_pressed)) {
    const Real3 front = (is_exposed(*sample, sample->normal) ? 1 : -1) * sample->normal;
    points.push_back({sample->x,
                      sheet_term(*sample, mesh, fit) / area,
                      conductor,
                      area,
                      0,
                      {},
                      {float(front[0]), float(front[1]), float(front[2])},
                      outward});
    sites.add(sample->x);
  }
  for (const Sample& sample : piece.near) {
    const int site = sites.nearest(sample.x, 1);
    for (const Real3& normal : {sample.normal, -1 * sample.normal})
      if (site >= 0 && is_exposed(sample, normal))
        points[site].faces[int(is_back(points[site].front, normal))] += float(sample.area);
  }
  const auto is_elsewhere = [&](const SurfacePoint& point) { return !piece.owns(point.x); };
  points.erase(std::remove_if(points.begin(), points.end(), is_elsewhere), points.end());
  for (SurfacePoint& point : points) {
    auto& [front, back] = point.faces;
    if (std::min(front, back) < tuned::least_face_share * point.coated_area()) point.faces = {front + back, 0};
    point.exposed_area = point.coated_area();
  }
  return points;
}

}  // namespace tuisku
