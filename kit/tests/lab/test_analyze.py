import json

import pytest

ATTEMPTS = [(2.0, "baseline", "start"), (1.5, "keep", "wider layers"), (1.8, "discard", "deeper layers")]
FORMATS = {
    "autoresearch": (
        "\ufeff# metric_direction: lower_is_better\r\niteration\tcommit\tmetric\tdelta\tstatus\tdescription",
        "\r\n{0}\t-\t{1}\t9\t{2}\t{3}",
    ),
    "autoresearch-skill": (
        "Iteration\tMetric Value\tdelta\tStatus\tDescription",
        '\n{0}\t{1}\t9\t{2}\t"{3}"',
    ),
    "karpathy": ("commit\tval_bpb\tmemory_gb\tstatus\tdescription", "\nabc{0}\t{1}\t44.0\t{2}\t{3}"),
}


def write_log(lab, name, attempts):
    header, row = FORMATS[name]
    path = lab.folder / "results.tsv"
    path.write_bytes(
        (header + "".join(row.format(n, *attempt) for n, attempt in enumerate(attempts))).encode()
    )
    return path


@pytest.mark.parametrize("name", FORMATS)
def test_other_tools_logs_are_explained_by_their_values_and_not_their_deltas(lab, name):
    report = lab.ackit("analyze", write_log(lab, name, [*ATTEMPTS, (0.0, "crash", "out of | memory")])).stdout

    assert "From 2 to 1.5 (-25.0%), where lower is better" in report
    assert "1 of 3 attempts were kept. Attempts since the last gain: 2." in report
    assert "| 1 | wider layers | 0.5 | 100% | moderate: not reviewed |" in report
    assert "| worse | 1 | - | deeper layers |\n| crash | 1 | - | out of \\| memory |" in report


@pytest.mark.parametrize(
    ("attempts", "message"),
    [
        ([*ATTEMPTS, ("1,4", "keep", "more")], "line 5: `1,4` is not a plain number"),
        ([*ATTEMPTS, ("1.4\t0.1", "keep", "more")], "line 5: the status is missing"),
        (ATTEMPTS[:1], "Pass --direction"),
        ([], "holds no measured result"),
    ],
)
def test_a_log_that_cannot_be_trusted_is_refused_with_the_cause(lab, attempts, message):
    result = lab.ackit("analyze", write_log(lab, "karpathy", attempts))

    assert result.exit_code == 2
    assert message in result.stderr


def test_the_report_is_saved_in_an_ackit_runs_folder_but_not_in_another_tools(lab):
    lab.research("echo 11 > src/a.txt")
    foreign = write_log(lab, "karpathy", ATTEMPTS).parent

    own, other = (json.loads(lab.ackit("analyze", run, "--json").stdout) for run in (lab.out, foreign))

    assert (lab.out / "analysis-report.md").read_text() == own["report"]
    assert [row["metric"] for row in other["rows"]] == [2.0, 1.5, 1.8]
    assert not (foreign / "analysis-report.md").exists()


def test_a_conference_in_which_nothing_moved_takes_its_direction_from_its_log(lab):
    lab.conference("true", count=1)

    assert "From 10 to 10 (+0.0%), where higher is better. 0 of 1" in lab.ackit("analyze", lab.out).stdout
