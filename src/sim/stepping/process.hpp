// What takes part in a step beside the particles and the field: charging, circuits, counts and checks. A Simulation
// calls each hook of all its processes in turn.
#pragma once

#include "src/deck/columns.hpp"
#include "src/io/checkpoint/archive.hpp"
#include "src/solver/field_solver.hpp"

namespace tuisku {

/// What the processes know of a step, and tell each other.
struct Step {
  std::int64_t number;  ///< the steps before it
  const Electrodes& electrodes;
  const Field& field;
  Vector surface_charges;  ///< its σ
  /// To each group from its source: up to this step's solve, and what a resistor will add in the next step if the group
  /// stays at its potential.
  std::vector<double> delivered, coming;
  std::vector<double> leaked{};  ///< out of each conductor through the dielectrics; empty if none conducts
};

/// The steps since the last observation, and the latest field.
struct Interval {
  std::int64_t from, to;
  const Field& field;
};

/// The hooks are in the order of a step. All are collective, and all ranks hold the same values.
class StepProcess {
 public:
  StepProcess() = default;
  StepProcess(const StepProcess&) = delete;
  StepProcess& operator=(const StepProcess&) = delete;
  virtual ~StepProcess() = default;

  /// Adds to what a solve holds fixed. The time is in steps, of which `done` are solved.
  virtual void connect(double /*time*/, std::int64_t /*done*/, Electrodes& /*electrodes*/) const {}
  /// The conductors' potentials and charges are still on the device.
  virtual void after_solve(const Step& /*step*/) {}
  /// It may queue work that comes back with the move's counts. A GPU that runs out of room calls it again.
  virtual void after_move() {}
  /// The field is complete.
  virtual void read_field(Step& /*step*/) {}
  virtual void end_step(const Step& /*step*/) {}

  /// Gives its means over the interval.
  virtual void observe(const Interval& /*interval*/, Observation& /*seen*/) {}
  /// Gives its columns of the kind `level`.
  virtual void add_levels(Observation& /*seen*/) const {}
  virtual void persist(Archive& /*archive*/) {}
};

}  // namespace tuisku
