// MPI may be handed device memory only by a program that has declared it GPU-aware, which Tuisku does by a trial.
// Calls that are not wrapped here meet closed memory.
#include <mpi.h>

#include "tests/emulator/device.hpp"

namespace {

void* reach(const void* buffer, int count, MPI_Datatype type) {
  if (!emulator::on_device(buffer)) return const_cast<void*>(buffer);
  static bool declared = false;
  declared = declared || emulator::label_at(buffer) == "tuisku::mpi::trial";
  if (!declared) emulator::fail("MPI is not GPU-aware, and gets the array '" + emulator::label_at(buffer) + "'");
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  return emulator::engine_address(buffer, std::size_t(count) * bytes);
}

}  // namespace

int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm, MPI_Request* request) {
  return PMPI_Isend(reach(data, count, type), count, type, rank, tag, comm, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm, MPI_Request* request) {
  return PMPI_Irecv(reach(data, count, type), count, type, rank, tag, comm, request);
}

int MPI_Send_init(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  return PMPI_Send_init(reach(data, count, type), count, type, rank, tag, comm, request);
}

int MPI_Recv_init(void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm, MPI_Request* request) {
  return PMPI_Recv_init(reach(data, count, type), count, type, rank, tag, comm, request);
}

int MPI_Allgatherv(const void* own, int own_count, MPI_Datatype own_type, void* all, const int* counts,
                   const int* first, MPI_Datatype type, MPI_Comm comm) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  return PMPI_Allgatherv(reach(own, own_count, own_type), own_count, own_type,
                         reach(all, first[ranks - 1] + counts[ranks - 1], type), counts, first, type, comm);
}

int MPI_Alltoall(const void* sent, int count, MPI_Datatype type, void* received, int received_count,
                 MPI_Datatype received_type, MPI_Comm comm) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  return PMPI_Alltoall(reach(sent, count * ranks, type), count, type,
                       reach(received, received_count * ranks, received_type), received_count, received_type, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return PMPI_Bcast(reach(data, count, type), count, type, root, comm);
}

int MPI_Allreduce(const void* terms, void* sums, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return PMPI_Allreduce(reach(terms, count, type), reach(sums, count, type), count, type, op, comm);
}
