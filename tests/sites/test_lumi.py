"""LUMI-G's scripts. This Slurm takes their options, but has no GPUs behind its eight, and binds nothing."""

import shutil

import yaml


def test_a_run_gets_the_node_its_settings_and_stripes(lumi):
    spy = lumi.add_command("spy", 'env | grep -E "^(SLURM|MPICH)_" >"rank.$SLURM_PROCID"; exec "$PROGRAM" "$@"')
    lumi.environment |= {"PROGRAM": lumi.program, "TUISKU": str(spy)}
    lumi.job("--nodes=1", lumi.sites / "lumi/run.sbatch", lumi.deck, "--output", "an output")

    report = lumi.report("an output")
    assert (report["status"], report["ranks"]) == ("valid", 8)
    assert {
        "SLURM_JOB_PARTITION=standard-g",
        "SLURM_GPUS_ON_NODE=8",
        "SLURM_CPU_BIND_TYPE=map_cpu:",
        "SLURM_CPU_BIND_LIST=49,57,17,25,1,9,33,41",
        "MPICH_GPU_SUPPORT_ENABLED=1",
        "MPICH_OFI_NIC_POLICY=GPU",
    } <= set((lumi.directory / "rank.7").read_text().splitlines())
    assert [(call[0], call[-1]) for call in lumi.calls("lfs")] == [("setstripe", str(lumi.directory / "an output"))]


def test_a_job_without_the_environment_says_so(lumi):
    lumi.prelude = ""
    assert "source scripts/sites/lumi/environment.sh" in lumi.job(lumi.sites / "lumi/run.sbatch", lumi.deck, status=1)


def test_a_run_resumes_after_the_time_limit_signal(lumi):
    job = ["--ntasks-per-node=2", lumi.sites / "lumi/run.sbatch", lumi.deck, "--output=out", "--set"]
    number = lumi.call("sbatch", "--parsable", *job, "time.steps=100000000").strip()
    history = lumi.directory / "out" / "history.csv"
    lumi.wait_until(lambda: history.exists() and history.read_text().count("\n") > 4)
    # The end is now within the script's 300 s, and Slurm sends the signal at its next look at the limits.
    lumi.call("scontrol", "update", f"JobId={number}", "TimeLimit=5")
    lumi.wait_for_jobs()

    assert "ExitCode=3:0" in lumi.call("scontrol", "show", "job", number)
    stopped = lumi.report("out")
    assert stopped["status"] == "interrupted"
    assert "SIGUSR1" in stopped["message"]

    last = stopped["steps"] + 3
    lumi.job(*job, f"time.steps={last}")
    resumed = lumi.report("out")
    assert (resumed["status"], resumed["first_step"], resumed["steps"]) == ("valid", stopped["steps"], last)
    assert [int(row["step"]) for row in lumi.table("out/history.csv")] == list(range(last + 1))


def test_the_suites_job_gives_a_score(lumi):
    job = ["--ntasks-per-node=2", lumi.sites / "lumi/suite.sbatch", "--size", "100MB", "--repeats", "1"]
    assert "size 100MB, class baseline" in lumi.job(*job)


def test_the_acceptance_job_passes_and_names_a_wrong_rank(lumi):
    job = ["--ntasks-per-node=2", lumi.sites / "lumi/accept.sbatch", "--size", "small", "--band", "0.99"]
    assert "Accepted" in lumi.job(*job)
    (output,) = lumi.directory.glob("accept.*.out")
    assert lumi.report(output)["ranks"] == 2

    lumi.job(*job, "--inject", "flip:1", "--output", "flipped", status=2)
    assert [(suspect["rank"], suspect["reason"]) for suspect in lumi.report("flipped")["suspects"]] == [(1, "wrong")]


def test_the_study_job_runs_once(lumi):
    job = ["--nodes=1", lumi.sites / "lumi/study.sbatch", lumi.deck, "--weak", "--repeats", 1, "--output", "study"]
    lumi.job(*job)
    (row,) = lumi.table("study/scaling.csv")
    assert (row["nodes"], row["ranks"], row["valid_runs"]) == ("1", "8", "1")
    first = lumi.report("study/ranks_8.1")
    lumi.job(*job)
    assert lumi.report("study/ranks_8.1") == first


def test_each_rocm_has_its_own_spack_environment(lumi):
    sites = shutil.copytree(lumi.sites, lumi.directory / "a checkout/scripts/sites")
    lumi.environment["SITES"] = str(sites)
    lumi.stub("spack")
    rocm = lumi.directory / "rocm's root"
    for version in ("6.3.4", "7.0.2"):
        (rocm / ".info" / "version").write_text(f"{version}-76\n")
        lumi.call(sites / "lumi/install_libraries.sh")

        environment = lumi.directory / f"a checkout/build-spack/rocm-{version}"
        assert lumi.calls("spack")[-1] == ["--env-dir", str(environment), "install"]
        (included,) = yaml.safe_load((environment / "spack.yaml").read_text())["spack"]["include"]
        packages = yaml.safe_load((environment / included).read_text())["packages"]
        assert packages["rocblas"]["externals"] == [{"spec": f"rocblas@={version}", "prefix": str(rocm)}]
