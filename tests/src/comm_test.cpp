#include "src/comm/gpu_aware.hpp"
#include "src/comm/migration.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

Mesh random_mesh(Random& random) {
  Mesh mesh{cell_of(random_triple(random, 1, 9)), {1, 1, 1}};
  for (int a = 0; a < 3; ++a)
    mesh.walls[low_wall(a)] = mesh.walls[high_wall(a)] =
        random.uniform() < 0.5 ? FieldWall::periodic : FieldWall::fixed;
  return mesh;
}

}  // namespace

TEST_CASE("Every node has exactly one owner, whatever the mesh and the ranks") {
  Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const Mesh mesh = random_mesh(random);
    const int ranks = 1 + int(13 * random.uniform());
    const Partition partition = Partition::even(mesh, choose_parts(mesh.cells, ranks));
    std::int64_t owned = 0, strays = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      owned += partition.block(rank).owned.size();
      for_each_index(partition.block(rank).owned,
                     [&](const Int3& node) { strays += int(partition.owner(node) != rank); });
    }
    CHECK(owned == product({mesh.nodes(0), mesh.nodes(1), mesh.nodes(2)}));
    CHECK(strays == 0);
  }
  CHECK(choose_parts({64, 64, 64}, 8) == Int3{2, 2, 2});
  CHECK(choose_parts({64, 1, 1}, 6) == Int3{6, 1, 1});
  CHECK(choose_parts({64, 64, 64}, 7) == Int3{1, 1, 7});
  const Int3 lumi = choose_parts({4096, 4096, 4096}, 23824);
  CHECK((product(lumi) >= 23824 - 64 && *std::min_element(lumi.begin(), lumi.end()) > 16));
}

TEST_CASE("Device memory goes straight to MPI only if a trial bears it out, and through the host if asked", "[ranks]") {
  const Communicator comm;
  choose_transport(comm);
  if (device_is_host) CHECK(!comm.staged());
  CHECK(device_buffers_arrive(comm));
  choose_transport(comm, false);
  CHECK(comm.staged());
  CHECK(device_buffers_arrive(comm));
}

TEST_CASE("The halo fill copies from owners, and the halo sum gathers each cell's share", "[ranks]") {
  const Communicator comm;
  choose_transport(comm, GENERATE(std::optional<bool>(), std::optional(false)));
  Random random(8);
  for (int trial = 0; trial < 20; ++trial) {
    const Mesh mesh = random_mesh(random);
    const Domain domain(comm, Partition::even(mesh, choose_parts(mesh.cells, comm.size())));
    const Block& block = domain.block();
    const auto name = [&](Int3 node) {
      for (int a = 0; a < 3; ++a) {
        if (mesh.periodic(a)) node[a] = wrap(node[a], mesh.cells[a]);
        if (node[a] < 0 || node[a] > mesh.cells[a]) return 0.0;
      }
      return 1.0 + double(ravel(node, {10, 10, 10}));
    };
    const Vector potential = domain.field("potential", block.owned, name);
    domain.fill(potential);
    CHECK(to_host(potential) == to_host(domain.field("expected", block.layout.box, name)));

    std::vector<double> shares(domain.nodes());
    for_each_index(block.cells, [&](const Int3& cell) {
      for (int corner = 0; corner < 8; ++corner)
        shares[block.layout(cell) + block.layout.offset(corner_offset(corner))] += 0.125;
    });
    const Vector charge = to_device("charge", shares);
    domain.sum(charge);
    CHECK(to_host(charge) == to_host(domain.node_volumes("expected")));
  }
}

TEST_CASE("A mover buffer gives back the memory of a burst, and keeps its plan") {
  MoverBuffer movers = make_mover_buffer(100);
  add_slots(movers, 50'000);
  for (int step = 0; step < 200; ++step) {
    add_slots(movers, 20);
    empty(movers);
  }
  CHECK(movers.room() == 120);
}

TEST_CASE("Particles reach their owners from anywhere, and a store grows to take them all", "[ranks]") {
  const Communicator comm;
  const bool crowd = GENERATE(false, true);
  const Int3 cells = GENERATE(Int3{24, 3, 2}, Int3{5, 7, 6});  // slabs, and blocks that meet at edges
  const Mesh mesh =
      mesh_of(cells, {1, 1, 1}, GENERATE(FieldWall::periodic, FieldWall::fixed), FieldWall::periodic, FieldWall::fixed);
  const Domain domain(comm, Partition::even(mesh, choose_parts(cells, comm.size())));
  const Router router{mesh, Tiling::of(domain.block().cells, 1), 2};
  PooledStore store = make_store(router.tiling, 2, 0);
  MoverBuffer movers = make_mover_buffer(0);
  Migration migration(domain);
  const Sums counts("counts", 2);

  Random random(comm.rank());
  double sent = 0;
  for (int round = 0; round < 3; ++round) {
    std::vector<PackedMover> packed;
    for (int n = 0; n < 2000; ++n) {
      Real3 x = random_triple(random) * (crowd ? Real3{1, 1, 1} : to_real(mesh.cells));
      if (n % 4 == 0) x = to_real(cell_of(x));  // on the corners where ranks meet
      if (n % 4 == 1 && !crowd) x = into_box(to_real(mesh.cells), mesh.cells);
      packed.push_back({{x, {double(n % 2), x[0], 0}}, router.to_bin(x, n % 2)});
      sent += x[0];
    }
    unpack(to_device("packed", packed), int(packed.size()), router, movers);
    migration.run(router, movers);
    admit(store, movers);
    count_particles(store, counts.outlet());
    queue_counts(movers);
    REQUIRE(count_movers(movers));
    store.particles = std::int64_t(counts.read()[0] + counts.read()[1]);
    empty(movers);
  }

  double received = 0;
  int misplaced = 0;
  for (int species = 0; species < 2; ++species) {
    CHECK(comm.totals(counts)[species] == 3000 * comm.size());
    for (const auto& [x, v] : particles_in(store, species)) {
      misplaced += int(!domain.block().cells.contains(cell_of(x)) || v[0] != species || v[1] != x[0]);
      received += x[0];
    }
  }
  CHECK(misplaced == 0);
  CHECK(comm.sum(received) == Approx(comm.sum(sent)).epsilon(1e-12));
}

}  // namespace tuisku::test
