// What a programming model implements. All but Kokkos' are libraries of their own, since each has its own compiler.
#pragma once

#include "kernels/models/particle_work.hpp"
#include "kernels/models/work.hpp"

namespace tuisku::models {

/// `fallback` is a model for devices that found none, and runs on the host. `absent` cannot run at all.
enum class Processor { cpu, gpu, fallback, absent };

/// A kernel is given addresses from `attach`, and returns when it is done. Failures are thrown.
class Port {
 public:
  virtual ~Port() = default;

  [[nodiscard]] virtual Processor processor() const = 0;
  /// Makes a host's array available to the kernels, and returns their address for it.
  virtual double* attach(double* host, std::size_t size) = 0;
  /// Brings back what the kernels wrote.
  virtual void fetch(double* host, const double* attached, std::size_t size) = 0;
  virtual void detach(double* host, double* attached, std::size_t size) = 0;

  virtual void copy(Streams s) = 0;   ///< c = a
  virtual void mul(Streams s) = 0;    ///< c = factor · a
  virtual void add(Streams s) = 0;    ///< c = a + b
  virtual void triad(Streams s) = 0;  ///< c = a + factor · b
  virtual double dot(Streams s) = 0;  ///< a · b
  virtual void symv(Symv s) = 0;
  virtual void stencil(Stencil s) = 0;
  virtual void push(Push p) = 0;
  virtual void deposit(Deposition d) = 0;
  /// After the last push, and not timed. A port that has buffers of its own copies them to where the Push points.
  virtual void hand_in(Push /*p*/) {}
};

}  // namespace tuisku::models

/// A library's one entry. The rank, modulo the number of devices, chooses the device. The caller owns the port.
extern "C" [[gnu::visibility("default")]] tuisku::models::Port* tuisku_open_port(int rank);
