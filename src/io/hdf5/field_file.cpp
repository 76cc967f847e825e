#include "src/io/hdf5/field_file.hpp"

#include <fmt/ranges.h>
#include <hdf5.h>

#include <algorithm>

#include "src/io/checkpoint/checksum.hpp"
#include "src/io/hdf5/hdf5.hpp"

namespace tuisku {
namespace {

std::vector<std::string> members_of(const Handle& group) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* list) {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  require_success(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

hid_t open_member(const Handle& group, const std::string& name, const char* what) {
  const std::vector<std::string> names = members_of(group);
  if (std::count(names.begin(), names.end(), name) == 0)
    throw std::runtime_error(fmt::format("has no {} '{}', only [{}]", what, name, fmt::join(names, ", ")));
  return H5Oopen(group, name.c_str(), H5P_DEFAULT);
}

/// An attribute that openPMD asks for.
class Attribute {
 public:
  Attribute(const Handle& owner, const char* name)
      : name_(name), handle_(open(owner, name)), count_(H5Sget_simple_extent_npoints(Handle(H5Aget_space(handle_)))) {}

  [[nodiscard]] std::vector<double> numbers(std::size_t least) const {
    require(least);
    std::vector<double> values(count_);
    require_success(H5Aread(handle_, H5T_NATIVE_DOUBLE, values.data()));
    return values;
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    require(1);
    const Handle type(H5Aget_type(handle_));
    if (H5Tget_class(type) != H5T_STRING) throw std::runtime_error(fmt::format("has a '{}' that is no text", name_));
    std::vector<char> bytes(count_ * H5Tget_size(type));
    require_success(H5Aread(handle_, type, bytes.data()));
    std::vector<std::string> all;
    for (std::size_t n = 0, size = H5Tget_size(type); n < count_; ++n) {
      char* const fixed = bytes.data() + n * size;
      char* const own = H5Tis_variable_str(type) > 0 ? *reinterpret_cast<char**>(fixed) : nullptr;
      all.emplace_back(own != nullptr ? std::string(own) : std::string(fixed, strnlen(fixed, size)));
      H5free_memory(own);
    }
    return all;
  }

 private:
  static hid_t open(const Handle& owner, const char* name) {
    if (H5Aexists(owner, name) <= 0) throw std::runtime_error(fmt::format("lacks openPMD's attribute '{}'", name));
    return H5Aopen(owner, name, H5P_DEFAULT);
  }
  void require(std::size_t least) const {
    if (count_ < least) throw std::runtime_error(fmt::format("has too few values in '{}'", name_));
  }

  std::string name_;
  Handle handle_;
  std::size_t count_;
};

/// The record's attributes list its axes as its data does, or the other way round in Fortran's order.
FieldMap::Component read_component(const Handle& record, const std::string& name, bool is_cylindrical, double metres,
                                   double teslas) {
  constexpr double most_values = 1e8;
  const Handle data(open_member(record, name, "component"));
  const double unit = Attribute(data, "unitSI").numbers(1)[0] / teslas;
  FieldMap::Component component;
  if (H5Iget_type(data) != H5I_DATASET) {
    component.values = {unit * Attribute(data, "value").numbers(1)[0]};
    return component;
  }
  const std::vector<std::string> labels = Attribute(record, "axisLabels").texts();
  const std::size_t axes = labels.size();
  Extents shape = shape_of(data);
  if (is_cylindrical && shape.size() == axes + 1) {
    if (shape[0] != 1) throw std::runtime_error("has modes that vary with the angle, and only the mode 0 is read");
    shape.erase(shape.begin());
  }
  double size = 1;
  for (const std::int64_t extent : shape) size *= double(extent);
  if (shape.size() != axes || size < 1 || size > most_values)
    throw std::runtime_error(fmt::format("has the shape [{}] for the axes [{}]; the limit is {:g} values",
                                         fmt::join(shape, ", "), fmt::join(labels, ", "), most_values));
  const std::vector<double> spacing = Attribute(record, "gridSpacing").numbers(axes),
                            offset = Attribute(record, "gridGlobalOffset").numbers(axes),
                            position = Attribute(data, "position").numbers(axes),
                            lengths = Attribute(record, "gridUnitSI").numbers(1);
  const bool is_reversed = H5Aexists(record, "dataOrder") > 0 && Attribute(record, "dataOrder").texts()[0] == "F";
  std::int64_t stride = 1;
  for (std::size_t d = axes; d-- > 0; stride *= shape[d]) {
    const std::size_t n = is_reversed ? axes - 1 - d : d,
                      a = labels[n].size() == 1 ? std::string(is_cylindrical ? "r z" : "xyz").find(labels[n]) : 3;
    const double length = lengths[std::min(n, lengths.size() - 1)] / metres;
    if (a > 2 || component.stride[a] != 0 || !(length * spacing[n] > 0) || !std::isfinite(offset[n] + position[n]))
      throw std::runtime_error(fmt::format("has an axis '{}' that is unknown, repeated or without length", labels[n]));
    component.count[a] = int(shape[d]);
    component.stride[a] = stride;
    component.spacing[a] = length * spacing[n];
    component.first[a] = length * (offset[n] + position[n] * spacing[n]);
  }
  component.values.resize(std::size_t(size));
  require_success(H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, component.values.data()));
  for (double& value : component.values) value *= unit;
  return component;
}

}  // namespace

FieldMap parse_field_file(const std::string& bytes, const std::string& record, double metres, double teslas) {
  prepare_hdf5();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  require_success(H5Pset_fapl_core(access, 1, false));
  H5Pset_file_image(access, const_cast<char*>(bytes.data()), bytes.size());
  const hid_t opened = H5Fopen("an image in memory/", H5F_ACC_RDONLY, access);
  if (opened < 0) throw std::runtime_error("is not a whole HDF5 file");
  const Handle file(opened), root(H5Gopen2(file, "/", H5P_DEFAULT)), all(open_member(root, "data", "group"));
  const std::vector<std::string> steps = members_of(all);
  const auto first = std::min_element(steps.begin(), steps.end(), [](const std::string& a, const std::string& b) {
    return std::pair(a.size(), a) < std::pair(b.size(), b);
  });
  if (first == steps.end()) throw std::runtime_error("has no iteration");
  const std::string path = Attribute(root, "meshesPath").texts()[0];
  const Handle step(open_member(all, *first, "iteration")),
      meshes(open_member(step, path.substr(0, path.find('/')), "group")), mesh(open_member(meshes, record, "mesh"));

  const std::vector<double> dimension = Attribute(mesh, "unitDimension").numbers(7);
  if (dimension != std::vector<double>{0, 1, -2, -1, 0, 0, 0} && dimension != std::vector<double>(7))
    throw std::runtime_error(fmt::format("has '{}' in another unit than the tesla", record));
  const std::string geometry = Attribute(mesh, "geometry").texts()[0];
  FieldMap map{geometry == "thetaMode"};
  if (!map.is_cylindrical && geometry != "cartesian")
    throw std::runtime_error(fmt::format("has the geometry '{}', and not 'cartesian' or 'thetaMode'", geometry));
  for (int a = 0; a < 3; ++a) {
    const FieldMap::Component& own = map.components[a] = read_component(
        mesh, std::string(1, (map.is_cylindrical ? "rtz" : "xyz")[a]), map.is_cylindrical, metres, teslas);
    if (!std::all_of(own.values.begin(), own.values.end(), [](double value) { return std::isfinite(value); }))
      throw std::runtime_error("has values that are not numbers; fill the gaps in it");
    map.checksum += checksum("values", a, own.values.data(), own.values.size()) +
                    checksum("first", a, own.first.data(), 3) + checksum("spacing", a, own.spacing.data(), 3);
  }
  return map;
}

}  // namespace tuisku
